#pragma once

#include <string>
#include <vector>

#include "runtime/host.hpp"

namespace udop {

struct Outcome {
    Timings timings;
    std::vector<std::string> warnings;
    std::string failure;  ///< The first one, if the run failed.
    long bytes_to_or_from_gpus = 0;
};

/// Adds to a host's services.
using Oversight = std::function<void(int host, HostServices&)>;

/// Runs every host of the program on threads of this process. Its GPUs are host memory whose queued copies
/// happen as late as they may, which shows up a missing wait.
Outcome run_hosts(const Program& program, const std::vector<KernelCode>& kernels,
                  const Oversight& oversight = {});

}  // namespace udop
