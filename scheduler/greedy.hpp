#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Gives every worker a core of its own, with patterns that are as fast as that allows. Throws DiagnosticError,
/// saying what is short and by how much, if the smallest do not fit.
Schedule schedule_greedy(const Application& app, const Costs& costs, const Cluster& cluster);

}  // namespace udop
