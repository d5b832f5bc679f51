#pragma once

#include <vector>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

using Placement = std::vector<std::vector<Worker>>;

/// Gives each worker a core of its own, and a GPU if it needs one. It walks the graph breadth-first from the
/// sources, and takes the first host, switch by switch, that has room and can run it. Throws DiagnosticError if
/// GPUs lack cores beside them, or a node finds too few on the hosts that can run it.
Placement place_unshared(const Problem& problem, const std::vector<Cost>& choices);

}  // namespace udop
