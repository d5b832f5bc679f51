#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Looks for the shortest run, and lets nodes share cores and GPUs. Throws DiagnosticError if no plan fits
/// the cluster's memory.
Schedule schedule_auto(const Application& app, const Costs& costs, const Cluster& cluster);

}  // namespace udop
