#pragma once

#include "base/timings.hpp"
#include "codegen/kernel_use.hpp"
#include "profiler/probes.hpp"
#include "toolchain/scratch_folder.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

/// The probe that each node runs in a trial. Null for a built-in node, and for one that sits it out.
using Cast = std::vector<const Probe*>;

/// One program with all the kernels to be timed, in a scratch folder of its own.
class Rehearsal {
public:
    /// Builds the program. Throws Error.
    Rehearsal(const Application& app, const std::vector<KernelUse>& uses, const Toolchain& toolchain);

    /// Runs it in a child process. Throws DiagnosticError, naming the kernel, if one crashes, fails or hangs.
    [[nodiscard]] Timings run(const Cast& cast, const Trial& trial) const;

private:
    const Application& app_;
    ScratchFolder folder_;
    std::filesystem::path program_;
};

}  // namespace udop
