#include "toolchain/scratch_folder.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"
#include "toolchain/hash.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// It stands for this machine, since a lock on a shared folder may not show on another.
std::string name_prefix() {
    utsname system{};
    uname(&system);
    return fmt::format("udop-{:.8}-", Hasher().add(system.nodename).hex());
}

void remove_abandoned(const fs::path& parent, const std::string& prefix) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
        struct stat status {};
        if (!entry.path().filename().native().starts_with(prefix) ||
            lstat(entry.path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
            status.st_uid != geteuid())
            continue;
        if (const FolderLock lock(entry.path(), FolderLock::Patience::give_up); lock.is_held())
            fs::remove_all(entry.path(), ignored);
    }
}

/// nvcc puts the paths of its working and temporary folders into shell commands, and hardly quotes them.
fs::path folder_for_compilers() {
    std::error_code ignored;
    const fs::path folder = fs::canonical(temporary_folder(), ignored);
    return folder.empty() || folder.native().find_first_of("$`\"\\\n") != std::string::npos ? "/tmp" : folder;
}

}  // namespace

fs::path temporary_folder() {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    return error ? "/tmp" : fs::absolute(folder);
}

ScratchFolder::ScratchFolder() : ScratchFolder(folder_for_compilers()) {}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    const std::string prefix = name_prefix();
    remove_abandoned(parent, prefix);
    // Until it is locked, another process may take it for abandoned.
    while (!lock_ || !fs::exists(path_)) {
        std::string name = fs::absolute(parent) / (prefix + "XXXXXX");
        if (mkdtemp(name.data()) == nullptr)
            throw Error(fmt::format("cannot make a folder in '{}': {}", parent.string(),
                                    std::generic_category().message(errno)));
        path_ = name;
        lock_.emplace(path_);
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace udop
