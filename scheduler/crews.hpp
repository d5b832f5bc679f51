#pragma once

#include <vector>

#include "scheduler/lineup.hpp"

namespace udop {

/// Nodes that share cores.
struct NodeCrew {
    std::vector<int> nodes;
    std::vector<Lineup> lineups;  ///< At least one.
};

/// Which nodes form crews. Each takes in the one before it.
enum class Bond {
    nothing,
    loops,       ///< The nodes of an outermost loop.
    split_links  ///< SPLIT nodes that feed one another.
};

/// Crews that hold each node once, in the graph's order.
std::vector<NodeCrew> form_crews(const Problem& problem, const Costs& costs, Bond bond);

}  // namespace udop
