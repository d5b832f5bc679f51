#pragma once

#include "explainer/explainer.hpp"

namespace udop {

/// Why no memory of the cluster holds one worker's arrays. Nothing if one does.
std::optional<std::string> memory_obstacle(const Node& node, const Pattern& pattern, const Cluster& cluster);

/// The kernels, widths and kinds of host that the node could not have. `costs` are those that it could, and
/// `rows` are its own in `--costs`.
std::vector<Exclusion> find_exclusions(const PlanOrigins& origins, int node, const std::vector<Cost>& costs,
                                       const std::vector<ListedCost>& rows);

}  // namespace udop
