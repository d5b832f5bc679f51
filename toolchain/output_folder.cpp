#include "toolchain/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "model/diagnostic.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/interrupt.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr const char* marker = ".udop-output";
constexpr const char* report = "report.json";

[[noreturn]] void refuse(std::string message) {
    throw DiagnosticError({.message = std::move(message), .hint = "name a new or empty folder with -o"});
}

/// Makes compilers that write to one folder take turns, where the file system has locks.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : file_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        flock(file_, LOCK_EX);
    }
    ~FolderLock() { close(file_); }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int file_;
};

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

Names read_marker(const fs::path& folder) {
    Names names;
    std::istringstream lines(is_there(folder / marker) ? read_file(folder / marker) : "");
    for (std::string line; std::getline(lines, line);) {
        const fs::path path = line;
        const bool stays_inside = path.is_relative() && std::ranges::count(path, "..") == 0;
        if (!line.empty() && !line.starts_with('#') && stays_inside) names.insert(line);
    }
    return names;
}

void write_marker(const fs::path& folder, const Names& names) {
    std::string text = "# udopc wrote these files, and will replace or remove no others.\n";
    for (const std::string& name : names) text += name + '\n';
    write_file(folder / marker, text);
}

/// Also removes the folders that this leaves empty.
void remove_file(const fs::path& folder, const fs::path& name) {
    if (unlink((folder / name).c_str()) != 0) return;
    fs::path parent = name.parent_path();
    while (!parent.empty() && rmdir((folder / parent).c_str()) == 0) parent = parent.parent_path();
}

bool is_built(const ProjectFile& file) {
    return file.path.starts_with("build/") || file.path.starts_with("bin/");
}

bool is_current(const fs::path& folder, const ProjectFile& file) {
    const fs::path path = folder / file.path;
    return fs::is_regular_file(path) && (!file.executable || access(path.c_str(), X_OK) == 0) &&
           read_file(path) == file.contents;
}

void write_files(const fs::path& folder, std::vector<ProjectFile> files) {
    std::ranges::stable_partition(files, std::not_fn(is_built));
    bool changed = false;
    for (const ProjectFile& file : files) {
        if (!is_current(folder, file)) {
            write_project_file(folder, file);
            changed = true;
        } else if (changed && is_built(file)) {
            utimensat(AT_FDCWD, (folder / file.path).c_str(), nullptr, 0);
        }
    }
}

}  // namespace

void check_output_folder(const fs::path& folder) {
    if (!is_there(folder)) return;
    if (!fs::is_directory(folder)) refuse(fmt::format("the output folder '{}' is a file", folder.string()));
    const FolderLock lock(folder);
    if (!fs::is_empty(folder) && !is_there(folder / marker))
        refuse(fmt::format("the output folder '{}' holds files that udopc did not write", folder.string()));
}

void publish(const fs::path& folder, std::vector<ProjectFile> files) {
    check_output_folder(folder);
    std::error_code error;
    if (fs::create_directories(folder, error); error)
        refuse(fmt::format("cannot make the output folder '{}': {}", folder.string(), error.message()));
    const FolderLock lock(folder);
    const DeferredInterrupt deferred;

    const Names earlier = read_marker(folder);
    Names names;
    for (const ProjectFile& file : files) {
        if (!earlier.contains(file.path) && is_there(folder / file.path))
            refuse(
                fmt::format("'{}' is in the way, and udopc did not write it", (folder / file.path).string()));
        names.insert(file.path);
    }
    if (names.contains("launch.sh")) names.insert(report);

    // Until the end the marker lists the old files and the new, so that a failure leaves none unowned.
    Names both = names;
    both.insert(earlier.begin(), earlier.end());
    write_marker(folder, both);
    for (const std::string& name : earlier)
        if (name == report || !names.contains(name)) remove_file(folder, name);
    write_files(folder, std::move(files));
    write_marker(folder, names);
}

}  // namespace udop
