#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

/// Gives each worker its host, core and GPU, sizes the channels, and writes the Program.
/// Throws DiagnosticError if the workers cannot be packed into the hosts.
Plan embed(const Application& app, const Schedule& schedule, const Cluster& cluster);

}  // namespace udop
