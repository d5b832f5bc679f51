#include "toolchain/scratch_folder.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"

namespace udop {

std::filesystem::path temporary_folder() {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    return error ? "/tmp" : std::filesystem::absolute(folder);
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
    std::string name = std::filesystem::absolute(parent) / "udop-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error(fmt::format("cannot make a folder in '{}': {}", parent.string(),
                                std::generic_category().message(errno)));
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace udop
