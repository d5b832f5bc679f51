#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/program.hpp"

namespace udop::control {

/// What an output folder holds.
struct Deployment {
    std::filesystem::path folder;
    Program program;
    std::vector<std::filesystem::path> executables;  ///< One for each host.
    bool debug = false;
};

/// Throws Error.
Deployment load_deployment(const std::filesystem::path& folder);

/// Whether every host is this machine.
bool is_local(const Program& program);

/// "host 1 (n002), which ran nodes 'a' and 'b',".
std::string describe_host(const Program& program, int host);

}  // namespace udop::control
