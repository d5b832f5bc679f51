#pragma once

#include "explainer/explainer.hpp"
#include "model/planning/fusable.hpp"

namespace udop {

/// How a SPLIT node is tiled and what that gains, or "none, since …". Empty for other nodes. `ranges` are the nodes that
/// could have been tiled.
std::string explain_tiling(const PlanOrigins& origins, const std::vector<Fusable>& ranges, int node);

}  // namespace udop
