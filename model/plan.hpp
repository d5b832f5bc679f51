#pragma once

#include <vector>

#include "base/program.hpp"
#include "model/library/kernel.hpp"

namespace udop {

/// A kernel with a degree of parallelism.
struct Pattern {
    const Kernel* kernel = nullptr;  ///< Null for a built-in node.
    long workers = 1;
    Point parts;  ///< Shares along each split dimension, `workers` in all. Empty without SPLIT.

    [[nodiscard]] bool on_gpu() const { return kernel != nullptr && kernel->target != Target::cpu; }
    [[nodiscard]] bool is_split() const { return parts.rank() > 0; }
    /// How many tokens it works on at once.
    [[nodiscard]] long copies() const { return is_split() ? 1 : workers; }

    bool operator==(const Pattern&) const = default;
};

struct Cost {
    Pattern pattern;
    /// For each token of the node, or of the outermost loop around it, with all iterations. For copies, the
    /// time between two tokens when all are busy.
    double seconds = 0;
    bool estimated = false;    ///< Modelled, not measured.
    bool exact_parts = false;  ///< It does not stand for other splits among as many workers.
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
};

}  // namespace udop
