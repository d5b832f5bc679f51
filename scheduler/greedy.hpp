#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Starts from each node's fastest pattern and swaps in smaller ones until every worker can have a core of
/// its own. Throws DiagnosticError, saying what is short and by how much, if the smallest do not fit.
Schedule schedule_greedy(const Application& app, const Costs& costs, const Cluster& cluster);

}  // namespace udop
