#pragma once

#include "base/json.hpp"
#include "explainer/explainer.hpp"

namespace udop {

/// Of many nodes only the busiest are told in full, unless `in_full`. The others get a line each.
std::string explanation_text(const PlanOrigins& origins, const Explanation& explanation, bool in_full);

Json explanation_json(const PlanOrigins& origins, const Explanation& explanation);

}  // namespace udop
