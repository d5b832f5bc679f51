#pragma once

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// The schedule with its workers in their final places. They first take the hosts switch by switch. Then the
/// workers of single cores, and of whole hosts, change places where that cuts traffic, and neither lengthens the
/// period or the run nor overflows a memory. Workers share cores as they did. Throws as `place_unshared`.
Schedule arrange_workers(const Problem& problem, Schedule schedule);

}  // namespace udop
