#pragma once

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Sets what the plan takes of the cluster: its `claims`, its `seconds`, and those of its choices on the hosts that
/// they got. The schedule's workers are placed, and the plan has its program.
void add_claims(const Problem& problem, const Schedule& schedule, Plan& plan);

}  // namespace udop
