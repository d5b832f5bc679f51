#pragma once

#include "profiler/database.hpp"

namespace udop {

/// Where the profile database is.
struct DatabaseFile {
    /// With an empty `chosen` path, the one in the cache folder.
    DatabaseFile(const std::filesystem::path& chosen, const std::filesystem::path& cache_folder);

    /// If the file is damaged, and surely ours, it is kept under another name, and the rows that can still be read
    /// start a new one. `tell` hears of that, and of a wait for a lock. Throws DiagnosticError.
    [[nodiscard]] ProfileDatabase open(const Progress& tell) const;

    std::filesystem::path path;
    bool is_in_cache;
};

}  // namespace udop
