#pragma once

#include "offload/driver/job.hpp"

namespace udop::cc {

/// The host's compiler makes the object first, and so gives its own errors and warnings. If any region can be offloaded, an object
/// with the device's code then takes its place. Each gives an exit status, or throws Error.
int compile(const Job& job, const Argument& source, const std::filesystem::path& object,
            const Words& more = {});

int write_twin(const Job& job);

}  // namespace udop::cc
