#pragma once

#include <string>

#include "model/candidates.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

struct VerifyOptions {
    long tokens = 8;       ///< How many of each node's tokens to examine.
    long iterations = 3;   ///< How many of each loop's.
    long time_limit = 60;  ///< The seconds after which a call of a kernel counts as hung.
};

struct Verification {
    Diagnostics findings;
    std::vector<std::string> checked;    ///< A line for each node that was.
    std::vector<std::string> left_out;   ///< A line, with the reason, for each kernel or check that was.
    std::vector<std::string> never_run;  ///< The sinks and the nodes with EFFECTS.
};

/// Runs the kernels on the graph's first tokens, in a child process, and holds each to its UDOP's declaration.
/// Throws Error if they cannot be built.
Verification verify_kernels(const Application& app, const Candidates& candidates, const Cluster& cluster,
                            const Toolchain& toolchain, const VerifyOptions& options);

}  // namespace udop
