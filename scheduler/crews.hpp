#pragma once

#include <optional>
#include <vector>

#include "model/plan.hpp"
#include "model/planning/problem.hpp"

namespace udop {

/// A pattern for each node of a crew. The widest take every seat; a seat is a core, with a GPU if `on_gpu`.
struct Lineup {
    std::vector<Cost> choices;
    long seats = 1;
    long workers = 0;  ///< Of all its nodes.
    bool on_gpu = false;
    double load = 0;   ///< The seconds of all its nodes for each token of the application.
    double bytes = 0;  ///< What a seat holds, as if all inputs from outside the crew were copied to it.
};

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

/// Cuts a node's pattern like another's, where it is as wide and nothing forbids that.
void match_parts(const Problem& problem, int node, Cost& cost, const Pattern& other);

}  // namespace udop
