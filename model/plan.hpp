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
};

struct Cost {
    Pattern pattern;
    /// For each token of the node, or of the outermost loop around it, with all iterations. For copies, the
    /// time between two tokens when all are busy.
    double seconds = 0;
    bool estimated = false;  ///< Modelled, not measured.
};

/// The candidates for each node: at least one.
using Costs = std::vector<std::vector<Cost>>;

/// Where everything runs.
struct Plan {
    std::vector<Cost> choices;  ///< One for each node.
    double period = 0;          ///< The busiest core's, GPU's or link's seconds per token.
    Program program;            ///< Its hosts are those in use, numbered from 0.
};

}  // namespace udop
