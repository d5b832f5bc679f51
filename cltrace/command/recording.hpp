#pragma once

#include "cltrace/command/options.hpp"
#include "toolchain/process.hpp"

namespace udop::cltrace {

/// Runs the program under the layer, on our own streams. Throws Error if it cannot be started.
Outcome record(const Options& options);

/// Those in the folder, without the unused room at their ends, and the largest first. Throws Error.
std::vector<std::filesystem::path> collect_traces(const std::filesystem::path& folder);

}  // namespace udop::cltrace
