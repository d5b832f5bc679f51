#include "profiler/database_file.hpp"

#include <fmt/format.h>

#include <fstream>

#include "toolchain/folder_lock.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Reads the application ID from SQLite's header, which SQLite will not do for a damaged file.
bool bears_our_mark(const fs::path& file) {
    constexpr std::streamoff offset = 68;
    std::string mark(4, '\0');
    std::ifstream(file, std::ios::binary).seekg(offset).read(mark.data(), std::ssize(mark));
    return mark == "UDOP";
}

fs::path unused_name_beside(const fs::path& file) {
    fs::path name = file.native() + ".damaged";
    for (int number = 2; fs::exists(fs::symlink_status(name)); number++)
        name = fmt::format("{}.damaged-{}", file.native(), number);
    return name;
}

}  // namespace

DatabaseFile::DatabaseFile(const fs::path& chosen, const fs::path& cache_folder)
    : path(chosen.empty() ? cache_folder / "profile.db" : chosen), is_in_cache(chosen.empty()) {}

ProfileDatabase DatabaseFile::open(const Progress& tell) const {
    const fs::path file = fs::weakly_canonical(fs::absolute(path));
    std::optional<FolderLock> lock;
    fs::path kept;
    while (kept.empty()) {
        try {
            return ProfileDatabase(path, {tell});
        } catch (const DamagedDatabase&) {
            // Another compiler may have mended it, or be about to, so it is tried again under a lock.
            if (!lock) {
                lock.emplace(file.parent_path());
                continue;
            }
            if (!fs::is_regular_file(file) || !(is_in_cache || bears_our_mark(file))) throw;
            kept = unused_name_beside(file);
            std::error_code error;
            if (fs::rename(file, kept, error); error) throw;
        }
    }
    tell(fmt::format("warning: the profile database '{}' was damaged, and is kept as '{}'", path.string(),
                     kept.filename().string()));
    ProfileDatabase database(path, {tell});
    const long saved = database.store(ProfileDatabase::salvage(kept));
    tell(fmt::format("saved {} of its rows; any others will be measured again", saved));
    return database;
}

}  // namespace udop
