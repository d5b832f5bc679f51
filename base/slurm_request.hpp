#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/access.hpp"

// What a run asks of Slurm, whether through job.sbatch or through srun.
namespace udop {

/// Hosts that follow each other and get like nodes. A job with several parts is heterogeneous. Slurm numbers
/// its tasks part by part, so task n is host n.
struct JobPart {
    int hosts = 1;
    HostClaim claim;  ///< Enough for each of them.
};

std::vector<JobPart> job_parts(const std::vector<HostClaim>& claims);

/// The planned arrays, and a margin for what kernels and libraries allocate. Nothing if there is no telling.
std::optional<long> mebibytes_to_ask(const HostClaim& claim);

/// The site's limit, or else a generous one for this forecast. Nothing leaves it to the partition.
std::optional<long> minutes_to_ask(const SlurmSettings& slurm, std::optional<double> forecast_seconds);

/// The options of sbatch or srun that allocate one part, each as one word.
std::vector<std::string> allocation_options(const SlurmSettings& slurm, const JobPart& part,
                                            std::optional<long> minutes);

/// Lines of bash that run the site's set-up lines, and exit if one fails.
std::string setup_script(const SlurmSettings& slurm);

}  // namespace udop
