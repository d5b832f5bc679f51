#pragma once

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Sets the plan's `claims` and `seconds`: what to ask of a batch system. The schedule's workers are placed.
void add_claims(const Problem& problem, const Schedule& schedule, Plan& plan);

}  // namespace udop
