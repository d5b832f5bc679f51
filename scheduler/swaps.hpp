#pragma once

#include <vector>

#include "model/plan.hpp"
#include "model/planning/problem.hpp"

namespace udop {

/// Starts from each node's fastest pattern and swaps in smaller ones until every worker can have a core of
/// its own. Throws DiagnosticError, saying what is short and by how much, if the smallest do not fit.
std::vector<Cost> swap_until_fit(const Problem& problem, const Costs& costs);

}  // namespace udop
