#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "model/candidates.hpp"
#include "model/plan.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

struct ProfileOptions {
    std::filesystem::path database;  ///< Empty for the one in the user's cache folder.
    /// Gets a line, without its newline, for each step that takes time: none if all times were stored.
    std::function<void(std::string_view)> progress;
    bool runs_kernels = true;  ///< Without, a time that is not stored is estimated.
};

/// Lists each node's patterns, and times them on the graph's first tokens in child processes. What cannot be
/// timed on this machine is estimated. Throws Error, naming the kernel, if one crashes, fails or hangs.
Costs profile(const Application& app, const Candidates& candidates, const Cluster& cluster,
              const Toolchain& toolchain, const ProfileOptions& options);

}  // namespace udop
