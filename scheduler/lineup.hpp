#pragma once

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
    long helpers =
        0;  ///< For a hybrid, which is a crew alone: the seats without a GPU that follow each one with.
    /// The seconds of all its nodes for each token of the application, on the fastest hosts that have room for it.
    double load = 0;
    std::vector<double> group_loads;  ///< The same on each group of hosts, where those differ.
    double bytes = 0;  ///< What a seat holds, as if all inputs from outside the crew were copied to it.

    [[nodiscard]] long gpus() const { return on_gpu ? seats / (helpers + 1) : 0; }
    [[nodiscard]] double load_on(const Host& host) const {
        return group_loads.empty() ? load : group_loads[host.group_index];
    }
};

/// The lineup of a crew of these nodes. Where their patterns are as wide, it gives them the same parts.
Lineup make_lineup(const Problem& problem, const std::vector<int>& nodes, std::vector<Cost> choices);

/// Cuts a node's pattern like another's, where it is as wide and nothing forbids that.
void match_parts(const Problem& problem, int node, Cost& cost, const Pattern& other);

}  // namespace udop
