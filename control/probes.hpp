#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/program.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Throws Error for an unknown output or a file that cannot be written, so that no run is wasted.
void check_probes(const Program& program, const std::vector<ProbeRequest>& requests);

/// Joins the parts that the hosts left in the folder into the files that were asked for. Throws Error.
void write_probes(const Program& program, const std::vector<ProbeRequest>& requests,
                  const std::filesystem::path& folder);

}  // namespace udop::control
