#pragma once

#include "control/launchers.hpp"
#include "control/words.hpp"

namespace udop::control {

/// `launcher_command` for Slurm. Task n runs on a node of its own that fits claim n.
Words srun_command(const Access& access, const std::vector<HostClaim>& claims, const Words& words,
                   const std::optional<MpiLibrary>& library);

}  // namespace udop::control
