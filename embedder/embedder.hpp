#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Gives each worker its host, core and GPU, sizes the channels, and writes the Program.
/// Throws DiagnosticError if the workers cannot be packed into the hosts.
Plan embed(const Application& app, const Schedule& schedule, const Cluster& cluster);

/// The plan's workers, with their hosts numbered as in the cluster.
Schedule placed_schedule(const Plan& plan);

/// Warns if the plan fits its memories only without its halos, queues, spare buffers and messages.
void warn_of_tight_memory(const Application& app, const Plan& plan, const Cluster& cluster,
                          Diagnostics& diagnostics);

/// Gives a program with stages these fusions. A pass calls a kernel for one iteration at a time, whatever its STEPS.
void fuse(Program& program, const std::vector<Fusion>& fusions);

}  // namespace udop
