#pragma once

#include "control/deployment.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Submits job.sbatch with launch.sh's own arguments. Unless the options say otherwise, it then stands in for
/// the job: it passes on its output and our signals, and gives its exit status. Throws Error.
int submit(const Deployment& deployment, const Options& options, const Words& arguments);

/// In a job that `submit` made, where that looks for its status. No process that we start learns of it.
std::optional<std::string> take_status_file();
void leave_job_status(const std::string& path, int status);

}  // namespace udop::control
