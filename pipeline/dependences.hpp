#pragma once

#include <vector>

#include <map>

#include "pipeline/graph.hpp"

namespace udop::pipeline {

/// The input streams that lead to a part, each with the least delay on its way there. Parts with the same of these
/// fire equally often.
using Delays = std::map<int, long>;

/// Which parts must fire before which.
struct Dependences {
    /// Each part comes after those that feed it without a delay.
    std::vector<int> order;
    /// The parts of a cycle, or one part alone, in that order. Each knot comes after all that feed it, so the edges
    /// out of the first so many knots are a feed-forward cut set.
    std::vector<std::vector<int>> knots;
    std::vector<bool> is_cycle;  ///< For each knot.
    std::vector<int> knot_of_part;
    std::vector<Delays> inputs_of_part;
};

/// Throws Error unless one fixed order of firings serves for every block, and the run ends when its inputs do.
Dependences find_dependences(const Graph& graph);

}  // namespace udop::pipeline
