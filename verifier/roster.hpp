#pragma once

#include "codegen/kernel_use.hpp"
#include "model/candidates.hpp"
#include "toolchain/toolchain.hpp"
#include "verifier/examiner/protocol.hpp"

namespace udop {

/// The kernels to examine, and why the others cannot be.
struct Roster {
    struct Absence {
        int node = none;
        std::string kernel;
        std::string reason;
    };

    std::vector<KernelUse> uses;
    std::vector<examiner::Subject> subjects;  ///< One for each use.
    std::vector<Absence> absences;
};

/// Whether the node may run only in the user's own runs.
inline bool is_never_run(const Node& node) { return node.effects || node.outputs.empty(); }

/// Every kernel that fits a node and this machine, those that a pin rules out too.
Roster draw_up_roster(const Application& app, const Candidates& candidates, const Cluster& cluster,
                      const Toolchain& toolchain);

}  // namespace udop
