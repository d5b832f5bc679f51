#pragma once

#include "control/deployment.hpp"
#include "control/options.hpp"

// Each returns an exit status: 0, 1 for a failure, or 128 plus the signal that stopped the run. They throw Error.
namespace udop::control {

/// Runs the whole application, and reports on it.
int launch(const Deployment& deployment, Options options);

/// Runs one host's program, and says which nodes were lost if it dies.
int run_host(const Deployment& deployment, int host, const Options& options);

}  // namespace udop::control
