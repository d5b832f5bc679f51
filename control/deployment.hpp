#pragma once

#include <filesystem>
#include <string>

#include "base/launch_file.hpp"
#include "base/program.hpp"
#include "control/agent_protocol.hpp"
#include "control/launchers.hpp"

namespace udop::control {

/// What an output folder holds.
struct Deployment {
    std::filesystem::path folder;
    Program program;
    LaunchFile launch;
    std::optional<MpiLibrary> mpi;  ///< If the programs link one.

    [[nodiscard]] int host_count() const { return static_cast<int>(program.hosts.size()); }
    [[nodiscard]] Network network() const;
    /// Whether every host is this machine.
    [[nodiscard]] bool is_local() const;
    /// Whether this machine is the only host.
    [[nodiscard]] bool is_direct() const { return host_count() == 1 && is_local(); }
    [[nodiscard]] bool copies_files() const { return !launch.access.shared_files && !is_local(); }
};

/// Throws Error.
Deployment load_deployment(const std::filesystem::path& folder);

/// "host 1 (n002)".
std::string name_host(const Program& program, int host);
/// "host 1 (n002), which ran nodes 'a' and 'b',".
std::string describe_host(const Program& program, int host);

}  // namespace udop::control
