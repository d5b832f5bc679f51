#pragma once

#include "explainer/placed_plan.hpp"

namespace udop {

/// As `Explanation::limits`. The first has the forecast's `pace`, unless all take no time.
std::vector<Limit> find_limits(const PlacedPlan& plan);

/// The steps, whose times add up to the latency.
std::vector<PathStep> find_critical_path(const PlacedPlan& plan);

}  // namespace udop
