#pragma once

#include <vector>

#include "explainer/placed_plan.hpp"

namespace udop {

/// The steps of one token, whose times add up to the latency.
std::vector<PathStep> find_critical_path(const PlacedPlan& plan);

}  // namespace udop
