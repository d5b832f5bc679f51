#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "base/program.hpp"
#include "base/timings.hpp"
#include "codegen/kernel_use.hpp"
#include "model/application.hpp"
#include "toolchain/process.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

/// Gets a line, without its newline, for each step that takes time.
using Progress = std::function<void(std::string_view)>;

struct TrialResult {
    std::optional<Timings> timings;  ///< Nothing if it failed.
    Outcome outcome;
    std::string message;  ///< Why, if the runtime could say.
};

/// A host that has one program with all the kernels to be timed.
class Venue {
public:
    virtual ~Venue() = default;

    /// Runs a one-host program for at most so many seconds. Throws Error if the host cannot be reached.
    virtual TrialResult run(Program program, double time_limit) = 0;
};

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
