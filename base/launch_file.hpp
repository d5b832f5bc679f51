#pragma once

#include <string>
#include <vector>

#include "base/access.hpp"
#include "base/json.hpp"

namespace udop {

/// launch.json: what the control program needs besides the Program.
struct LaunchFile {
    std::vector<std::string> programs;  ///< One for each host, relative to the output folder.
    bool debug = false;
    Access access;
    std::vector<HostClaim> claims;  ///< One for each host.
};

Json to_json(const LaunchFile& file);
/// Throws TextError.
LaunchFile launch_file_from_json(const Json& json);

}  // namespace udop
