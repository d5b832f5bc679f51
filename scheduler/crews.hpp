#pragma once

#include <vector>

#include "scheduler/lineup.hpp"

namespace udop {

/// Nodes that share cores.
struct Crew {
    std::vector<int> nodes;
    std::vector<Lineup> lineups;  ///< At least one.
};

/// Which nodes form crews. Each takes in the one before it.
enum class Bond {
    nothing,
    loops,       ///< The nodes of an outermost loop.
    split_links  ///< SPLIT nodes that feed one another.
};

/// How many workers a search may give all nodes together, since a plan lists each one.
inline long worker_limit(const Hardware& hardware) { return std::max(200'000L, 4 * hardware.cores); }

/// Crews that hold each node once, in the graph's order.
std::vector<Crew> form_crews(const Problem& problem, const Costs& costs, Bond bond);

}  // namespace udop
