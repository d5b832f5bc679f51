#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/access.hpp"

namespace udop {

struct ProbeOptions {
    std::filesystem::path output;  ///< Empty for standard output.
    bool force = false;            ///< Whether the output may replace a file.

    /// With neither of these, nor Slurm as the launcher, this machine is probed.
    std::vector<std::string> hosts;
    std::filesystem::path host_file;
    Access access;

    bool skips_link = false;
    std::optional<long> seconds;  ///< The longest wait for a host or a job.
    bool whole = false;           ///< Of this machine, also what lies outside the CPU mask and the cgroup.
};

/// `udopc probe`: writes a cluster file.
int probe(const ProbeOptions& options);

}  // namespace udop
