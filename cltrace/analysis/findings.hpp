#pragma once

#include "cltrace/analysis/analysis.hpp"

namespace udop::cltrace {

/// Bugs first. What happens again at the same place in the program is counted in one.
std::vector<Finding> find_findings(const Analysis& analysis, const Order& order);

}  // namespace udop::cltrace
