#include "toolchain/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "model/diagnostic.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/folder_lock.hpp"
#include "toolchain/interrupt.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr const char* marker = ".udop-output";
constexpr const char* staging_folder = ".udop-staging";
/// While it is there, the folder may hold parts of two compilations, and launch.sh refuses to run.
constexpr const char* incomplete = ".udop-incomplete";
constexpr const char* report = "report.json";

[[noreturn]] void refuse(std::string message) {
    throw DiagnosticError({.message = std::move(message), .hint = "name a new or empty folder with -o"});
}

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

std::string marker_text(const Names& names) {
    std::string text = "# udopc wrote these files, and will replace or remove no others.\n";
    for (const std::string& name : names) text += name + '\n';
    return text;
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

/// Holds new files inside the output folder, so that putting them in their places needs no more room on its disk.
class Staging {
public:
    explicit Staging(const fs::path& folder) : folder_(folder), own_(folder / staging_folder) { clear(); }
    ~Staging() { clear(); }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    void hold(const ProjectFile& file) try {
        write_project_file(own_, file);
        held_.insert(file.path);
    } catch (const Error& error) {
        throw DiagnosticError({.message = error.what(), .hint = "nothing in the output folder was changed"});
    }

    [[nodiscard]] bool holds(const ProjectFile& file) const { return held_.contains(file.path); }
    [[nodiscard]] bool is_empty() const { return held_.empty(); }

    void place(const ProjectFile& file) const {
        const fs::path path = folder_ / file.path;
        std::error_code error;
        fs::create_directories(path.parent_path(), error);
        fs::rename(own_ / file.path, path, error);
        if (error) write_project_file(folder_, file);  // A folder on the way may be a link to another disk.
    }

private:
    void clear() const {
        std::error_code ignored;
        fs::remove_all(own_, ignored);
    }

    fs::path folder_;
    fs::path own_;
    Names held_;
};

/// Dates them in their order, as `make` expects.
void place_files(const fs::path& folder, const std::vector<ProjectFile>& files, const Staging& staging) {
    bool changed = false;
    for (const ProjectFile& file : files) {
        const bool is_new = staging.holds(file);
        if (is_new) staging.place(file);
        changed |= is_new;
        if (is_new || (changed && is_built(file)))
            utimensat(AT_FDCWD, (folder / file.path).c_str(), nullptr, 0);
    }
}

}  // namespace

void check_output_folder(const fs::path& folder) {
    if (!is_there(folder)) return;
    if (!fs::is_directory(folder)) refuse(fmt::format("the output folder '{}' is a file", folder.string()));
    const FolderLock lock(folder);
    if (!fs::is_empty(folder) && !is_there(folder / marker) && !is_there(folder / staging_folder))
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

    std::ranges::stable_partition(files, std::not_fn(is_built));
    Staging staging(folder);
    for (const ProjectFile& file : files)
        if (!is_current(folder, file)) staging.hold(file);
    if (staging.is_empty() && names == earlier && !is_there(folder / incomplete)) {
        if (earlier.contains(report)) remove_file(folder, report);
        return;
    }

    // Until the end the marker lists the old files and the new, so that a failure leaves none unowned.
    Names both = names;
    both.insert(earlier.begin(), earlier.end());
    const std::array notices{ProjectFile{marker, marker_text(both)}, ProjectFile{incomplete}};
    for (const ProjectFile& notice : notices) staging.hold(notice);
    for (const ProjectFile& notice : notices) staging.place(notice);
    for (const std::string& name : earlier)
        if (name == report || !names.contains(name)) remove_file(folder, name);
    place_files(folder, files, staging);
    remove_file(folder, incomplete);
    if (both != names) write_file(folder / marker, marker_text(names));
}

}  // namespace udop
