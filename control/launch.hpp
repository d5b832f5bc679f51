#pragma once

#include "control/deployment.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Runs the whole application, or has Slurm do so, and reports on it. `arguments` are the options as they were
/// given. Returns 0, 1 for a failure, or 128 plus the signal that stopped the run. Throws Error.
int launch(Deployment deployment, const Options& options, const Words& arguments);

}  // namespace udop::control
