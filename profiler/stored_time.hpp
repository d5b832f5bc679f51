#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/program.hpp"

namespace udop {

/// The fastest tiling that a search found for some nodes.
struct StoredTiling {
    std::vector<std::string> kernels;  ///< One for each node.
    Tiling tiling;
    double ratio = 1;  ///< As in FusedCost.
};

/// A row of the profile database. Only its key and its figures count; the rest is for people.
struct StoredTime {
    std::string key;  ///< A hash of all that the time depends on.
    std::string kernel;
    long workers = 1;
    /// For one iteration on one copy. Nothing if no token reached the kernel.
    std::optional<double> seconds;
    std::optional<double> startup;  ///< The seconds that the first iterations take on top of that, if known.
    std::optional<double> length;   ///< In place of a time: a loop's iterations, or a stream's tokens.
    std::string udop;
    std::string shapes;
    std::string hardware;
    bool from_run = false;
    std::string measured;                ///< As `date_of` writes it. Empty for now.
    std::optional<StoredTiling> tiling;  ///< With it, the seconds are those of all its nodes.
};

/// "2025-01-31 23:59:59", in UTC.
std::string date_of(std::chrono::system_clock::time_point time);

Json to_json(const StoredTiling& stored);
/// Throws TextError.
StoredTiling stored_tiling_from_json(const Json& json);

Json to_json(const StoredTime& time);
/// Throws TextError.
StoredTime stored_time_from_json(const Json& json);

/// The format of `udopc profile --export`.
Json export_times(const std::vector<StoredTime>& times);
/// Reads such a file. Throws Error, with the place of its first fault.
std::vector<StoredTime> import_times(const std::filesystem::path& file);

}  // namespace udop
