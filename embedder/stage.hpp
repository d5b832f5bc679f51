#pragma once

#include <vector>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// What the runtime must know to run a pattern of the node on these workers.
Stage make_stage(const Dataflow& flow, int node, const Pattern& pattern, std::vector<Worker> workers);

/// The flow that a placed schedule runs: with its queues' capacities, and only those files split that it splits.
Dataflow planned_flow(const Problem& problem, const Schedule& schedule);

}  // namespace udop
