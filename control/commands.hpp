#pragma once

#include <string>
#include <vector>

#include "control/deployment.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Starts one host's program, under the wrapper or gdb if the options say so.
std::vector<std::string> host_command(const Deployment& deployment, int host, const Options& options);

/// Starts a copy of the control program on each host, which starts and watches that host's program.
std::vector<std::string> mpirun_command(const Deployment& deployment, const Options& options);

}  // namespace udop::control
