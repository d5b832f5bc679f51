#pragma once

#include <vector>

#include "model/cluster.hpp"
#include "model/planning/fusable.hpp"
#include "model/planning/tiles.hpp"

// From offers to costs. Among candidates, `Cost::fused` is an offer and the seconds are those without it. Once an
// offer is taken, the seconds are those under tiling.
namespace udop {

/// Tiling must bring the time down to this part, or noise might be all that it gains.
inline constexpr double worthwhile_ratio = 0.95;

/// A cost for each node of a range, all with the same parts. Either all are fused or none is.
using JointChoice = std::vector<Cost>;

/// The candidates of a range of one node, with the worthwhile offers taken. A pin leaves only tiled ones.
std::vector<Cost> tiled_alone(const Application& app, const Costs& costs, const Fusable& range,
                              const Grid& grid, const Cluster& cluster);

/// For each width that the nodes share, their fastest kernels: fused if that is pinned or worthwhile.
std::vector<JointChoice> joint_choices(const Application& app, const Costs& costs, const Fusable& range,
                                       const Grid& grid, const Cluster& cluster);

bool has_offers(const Costs& costs);
Costs without_offers(Costs costs);

/// A cost whose offer was taken, as it was before and without the offer.
Cost untiled(Cost cost);

}  // namespace udop
