#pragma once

#include <memory>

#include "base/program.hpp"
#include "base/timings.hpp"
#include "codegen/kernel_use.hpp"
#include "model/application.hpp"
#include "profiler/progress.hpp"
#include "toolchain/process.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

struct TrialResult {
    std::optional<Timings> timings;  ///< Nothing if it failed.
    Outcome outcome;
    std::string message;  ///< Why, if the runtime could say.
};

/// A host that has one program with all the kernels to be timed.
class Venue {
public:
    virtual ~Venue() = default;

    /// Runs a one-host program for at most so many seconds. Throws Error if the host cannot be reached,
    /// or a full disk is to blame.
    virtual TrialResult run(Program program, double time_limit) = 0;
};

/// Throws Error if the folder's disk is full, so that no kernel is blamed for a trial that failed there.
void check_room(const std::filesystem::path& folder);

/// Child processes, in a scratch folder. Builds the program, and so may throw Error.
std::unique_ptr<Venue> local_venue(const Application& app, const std::vector<KernelUse>& uses,
                                   const Toolchain& toolchain);

/// One of the group's hosts, through an output folder's launch.sh. Where files are shared, that folder is made
/// in `visible_folder`. Under Slurm this waits for a job, which then serves all the trials.
std::unique_ptr<Venue> remote_venue(const Application& app, const std::vector<KernelUse>& uses,
                                    const Toolchain& toolchain, const Cluster& cluster,
                                    const HostGroup& group, const std::filesystem::path& visible_folder,
                                    const Progress& progress);

}  // namespace udop
