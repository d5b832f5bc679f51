#pragma once

#include "explainer/placed_plan.hpp"

namespace udop {

/// As `Explanation::limits`. The first has the forecast's `pace`, unless all take no time.
std::vector<Limit> find_limits(const PlacedPlan& plan);

}  // namespace udop
