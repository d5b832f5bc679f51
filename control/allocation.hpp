#pragma once

#include "base/access.hpp"
#include "control/words.hpp"

// What Slurm has given to a job.
namespace udop::control {

struct AllocatedNode {
    std::string name;
    int cpus = 0;
    int gpus = 0;
    long mebibytes = 0;  ///< 0 where Slurm does not count memory.
};

/// The job whose allocation we run in.
std::optional<std::string> enclosing_job();

/// The nodes of each part of a job, from what `scontrol -d show job` prints. A name may still be a range.
std::vector<std::vector<AllocatedNode>> parse_allocation(std::string_view details);
/// Asks Slurm. Throws Error.
std::vector<std::vector<AllocatedNode>> allocation_of(const std::string& job);

/// A node of its own for each host. Throws Error, with what is lacking.
Words choose_nodes(std::vector<AllocatedNode> nodes, const std::vector<HostClaim>& claims);

/// Reads "1-02:03:04" or "3:04". Nothing for "UNLIMITED".
std::optional<double> parse_slurm_time(std::string_view text);
/// How long a job may still run before it should drain: a tenth of its limit earlier, or a minute at most.
std::optional<double> seconds_until_drain(const std::string& job);

}  // namespace udop::control
