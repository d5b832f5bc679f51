#include "model/model_testing.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/files.hpp"

namespace udop {

namespace fs = std::filesystem;

TestFolder::TestFolder(const Files& files) {
    std::string name = fs::temp_directory_path() / "udop-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = fs::canonical(name);
    for (const auto& [file, text] : files) write(file, text);
}

TestFolder::~TestFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TestFolder::write(const fs::path& name, std::string_view text) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    write_file(file, text);
    return file;
}

std::string TestFolder::relative(std::string text) const {
    const std::string prefix = path_.string() + "/";
    for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at))
        text.erase(at, prefix.size());
    return text;
}

std::vector<std::string> TestFolder::messages(const Diagnostics& diagnostics) const {
    std::vector<std::string> lines;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        const std::string text = render(diagnostic);
        const std::string hint = diagnostic.hint.empty() ? "" : " [" + diagnostic.hint + "]";
        lines.push_back(relative(text.substr(0, text.find('\n')) + hint));
    }
    return lines;
}

}  // namespace udop
