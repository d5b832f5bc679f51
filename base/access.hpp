#pragma once

#include <optional>
#include <string>
#include <vector>

namespace udop {

enum class Launcher { mpirun, slurm };
enum class TransportKind { mpi, tcp };

/// What a site wants in each of its Slurm jobs. Empty texts leave the choice to Slurm.
struct SlurmSettings {
    std::string partition;
    std::string account;
    std::optional<double> seconds;     ///< The time limit, in place of one from the plan's forecast.
    std::string mpi;                   ///< For `srun --mpi=`, in place of what suits the MPI library.
    std::vector<std::string> setup;    ///< Shell lines to run first, such as `module load cuda`.
    std::vector<std::string> options;  ///< Further options of sbatch.
};

/// How programs are started on a cluster's hosts, and how they reach each other.
struct Access {
    Launcher launcher = Launcher::mpirun;
    TransportKind transport = TransportKind::mpi;
    std::string interface;     ///< The network interface for the run's data, or empty.
    bool shared_files = true;  ///< Every host sees the launching machine's files under the same paths.
    SlurmSettings slurm;
};

/// What a run needs of one host.
struct HostClaim {
    std::string kind;
    std::string partition;  ///< Under Slurm, in place of the site's.
    std::string constraint;
    int cores = 1;
    int gpus = 0;
    long planned_bytes = 0;          ///< The arrays that the plan knows of.
    bool has_unknown_sizes = false;  ///< Some are sized only at run time, and so are not among those.
    std::optional<long> memory;      ///< All that the host has.
};

}  // namespace udop
