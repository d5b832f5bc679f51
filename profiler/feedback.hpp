#pragma once

#include "profiler/database.hpp"
#include "profiler/keys.hpp"
#include "profiler/lengths.hpp"

// Real runs feed their times back through two files of the output folder: the run's report.json, and a sheet
// from the compilation that says which rows those times belong in.
namespace udop {

inline constexpr const char* sheet_file = "profile.json";

Json run_sheet(const Application& app, const Cluster& cluster, const Plan& plan, const HostKinds& kinds,
               const Keys& keys, const std::vector<Length>& lengths);

struct Lesson {
    std::vector<StoredTime> rows;
    std::string obstacle;  ///< Why there are none, if the run is of no use.
};

/// What the folder's last run has to teach. It never throws for what the folder holds.
Lesson read_lesson(const std::filesystem::path& folder);

/// A stored figure stays if the new one is within noise of it, or older. Returns how many changed.
long learn(const Lesson& lesson, ProfileDatabase& database);

}  // namespace udop
