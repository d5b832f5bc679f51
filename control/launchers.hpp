#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/access.hpp"

// The commands that start a process on each host: Open MPI's or MPICH's mpirun, or Slurm's srun.
namespace udop::control {

/// The MPI that some programs were built with.
struct MpiLibrary {
    std::string name;    ///< "Open MPI 4", "MPICH", or empty for another.
    std::string mpirun;  ///< The one that came with it, or empty.
};

/// A command that runs the words once on each host, and passes on the variables whose names start with UDOP_.
/// Under Slurm the names are not used, and outside an allocation the command makes its own from the claims.
/// `library` is for words that use MPI. Call `prepare_launcher_environment` first.
/// Throws Error if there is no fitting launcher, or the allocation is too small.
std::vector<std::string> launcher_command(const Access& access, const std::vector<std::string>& hosts,
                                          const std::vector<HostClaim>& claims,
                                          const std::vector<std::string>& words,
                                          const std::optional<MpiLibrary>& library = std::nullopt);

/// Sets what launchers need, and removes what must not reach other hosts, such as CUDA_VISIBLE_DEVICES.
void prepare_launcher_environment();

/// In a process that such a command has started, its host's index.
std::optional<int> launcher_rank();

std::string machine_name();

/// Whether the name stands for the machine that we run on.
bool is_this_machine(const std::string& name);

}  // namespace udop::control
