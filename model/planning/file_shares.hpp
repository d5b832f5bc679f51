#pragma once

#include <vector>

#include "model/plan.hpp"
#include "model/planning/problem.hpp"

// Where hosts share their files, ReadNpy and WriteNpy can move each share of a token on the host that has it.
// To users and to the other passes they stay nodes without SPLIT.
namespace udop {

/// The application's flow, with the first axes of those nodes split where the cluster and the token allow.
Dataflow with_split_files(const Application& app, const Cluster& cluster);

inline bool is_split_file(const Node& node) { return node.builtin && !node.split.empty(); }

/// Undoes the split of such a node, for a plan that keeps it whole.
void make_whole(Node& file);

/// The parts that give each of a file's workers the box of one of a neighbour's, over a link between them.
Point parts_beside(const Problem& problem, int file, int link, const Pattern& neighbour);

/// The cost of the file in these parts, from its cost when whole.
Cost cost_in_shares(const Problem& problem, int file, const Cost& whole, const Point& parts);

/// The splits of a file worth considering, from narrow to wide: its neighbours', and slabs for some hosts.
std::vector<Cost> file_splits(const Problem& problem, int file, const Costs& costs);

}  // namespace udop
