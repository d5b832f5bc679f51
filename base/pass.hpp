#pragma once

#include <array>
#include <vector>

#include "base/dataflow.hpp"

namespace udop {

/// An output of a level. Without a level it stands for a token from outside the pass.
struct LevelPort {
    int level = none;
    int port = none;

    [[nodiscard]] bool is_outside() const { return level == none; }
    bool operator==(const LevelPort&) const = default;
};

/// One iteration of one node.
struct Level {
    int node = 0;
    long iteration = 0;              ///< From the pass's first.
    std::vector<LevelPort> sources;  ///< One for each input.
    /// How far round a box it must compute, along each split dimension, for the later levels to compute that box.
    Point margin;
};

/// Some iterations of neighbouring SPLIT nodes, unrolled.
struct Pass {
    std::vector<Level> levels;  ///< By iteration, then by node.
    /// The split dimensions along which a level reads another periodically. Margins go on round those, and end at
    /// the edges of the others.
    std::array<bool, max_split_rank> wraps{};
};

/// Unrolls the nodes [first_node, end_node). For several iterations they must be the whole body of their loop.
Pass unroll(const Dataflow& flow, int first_node, int end_node, long iterations);

/// The input's halo along each of its node's split dimensions.
Point split_halo(const Node& node, const Port& input);

/// Sets the margins of those nodes' inputs, so that a worker can make such a pass with no exchange.
void deepen_halos(Dataflow& flow, int first_node, int end_node, long iterations);

}  // namespace udop
