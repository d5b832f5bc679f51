#pragma once

#include "cltrace/command/options.hpp"

namespace udop::cltrace {

/// Analyses the trace, writes everything into the options' folder, and gives the summary for the terminal. Throws Error.
std::string report(const std::filesystem::path& trace, const Options& options);

/// Of an earlier run, so that none can pass for this one's.
void remove_reports(const std::filesystem::path& folder);

}  // namespace udop::cltrace
