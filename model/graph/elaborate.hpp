#pragma once

#include "model/graph/draft.hpp"

namespace udop {

/// Runs every pass on a parsed graph, which need not be saved or free of errors. Each pass does what it can,
/// so the draft holds all that could be learnt. It is a whole application only if no error was reported.
Draft elaborate(const GraphDocument& document, const LoadOptions& options, Diagnostics& diagnostics);

/// Only for a draft without errors.
Application to_application(Draft draft, const std::filesystem::path& graph_file);

}  // namespace udop
