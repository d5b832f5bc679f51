#pragma once

#include <optional>
#include <vector>

#include "base/access.hpp"
#include "base/program.hpp"
#include "model/library/kernel.hpp"

namespace udop {

/// The CPU's side of a SPLIT node that runs on GPUs and cores at once. Its shares are slabs along the first
/// split dimension: a GPU worker's, then those of `cpu_workers` CPU workers, and so on for each GPU.
struct Hybrid {
    const Kernel* cpu_kernel = nullptr;
    long cpu_workers = 1;    ///< For each GPU worker.
    std::vector<long> cuts;  ///< As in Stage.

    bool operator==(const Hybrid&) const = default;
};

/// A kernel with a degree of parallelism.
struct Pattern {
    const Kernel* kernel = nullptr;  ///< Null for a built-in node.
    long workers = 1;
    Point parts;  ///< Shares along each split dimension, `workers` in all. Empty without SPLIT.
    std::optional<Hybrid> hybrid;  ///< `kernel` is then the GPU's, and `workers` counts both kinds.

    [[nodiscard]] bool on_gpu() const { return kernel != nullptr && kernel->target != Target::cpu; }
    [[nodiscard]] bool has_gpu(long worker) const {
        return on_gpu() && (!hybrid || worker % (hybrid->cpu_workers + 1) == 0);
    }
    [[nodiscard]] bool is_split() const { return parts.rank() > 0; }
    /// How many tokens it works on at once.
    [[nodiscard]] long copies() const { return is_split() ? 1 : workers; }

    bool operator==(const Pattern&) const = default;
};

/// What a pattern costs if its node and the others of the fusion all have it, and run tile by tile.
struct FusedCost {
    Fusion fusion;
    double ratio = 1;        ///< Of their time together to the sum of their times apart.
    bool estimated = false;  ///< Modelled, not measured.
};

struct Cost {
    Pattern pattern;
    /// For each token of the node, or of the outermost loop around it, with all iterations. For copies, the
    /// time between two tokens when all are busy.
    double seconds = 0;
    bool estimated = false;    ///< Modelled, not measured.
    bool exact_parts = false;  ///< It does not stand for other splits among as many workers.
    /// The same time on each of the cluster's groups of hosts, where those differ; `seconds` is then the least.
    /// It is infinite where the kernel cannot run.
    std::vector<double> group_seconds;
    bool listed = false;  ///< By `--costs`, so that no further patterns are derived from it.
    std::optional<FusedCost> fused;

    [[nodiscard]] double seconds_on(std::size_t group) const {
        return group_seconds.empty() ? seconds : group_seconds[group];
    }
};

/// The candidates for each node: at least one.
using Costs = std::vector<std::vector<Cost>>;

/// What carries a link's data.
struct Transports {
    bool memory = false;
    bool network = false;
};

/// Where everything runs.
struct Plan {
    std::vector<Cost> choices;       ///< One for each node.
    double period = 0;               ///< The busiest core's, GPU's or link's seconds per token.
    double latency = 0;              ///< One token's seconds from sources to sinks, with transfers and halos.
    Program program;                 ///< Its hosts are those in use, numbered from 0.
    std::vector<int> cluster_hosts;  ///< The number in the cluster of each of the program's hosts.
    std::vector<Transports> transports;  ///< One for each link.

    Access access;
    std::vector<HostClaim> claims;  ///< One for each of the program's hosts.
    /// The forecast for a whole run, without the start of its processes. Nothing if its length is unknown.
    std::optional<double> seconds;
};

}  // namespace udop
