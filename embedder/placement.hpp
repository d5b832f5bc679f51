#pragma once

#include <vector>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

using Placement = std::vector<std::vector<Worker>>;

/// Gives each worker a core of its own, and a GPU if it needs one. It walks the graph breadth-first from the
/// sources, and takes the first host that has room. Throws DiagnosticError if GPUs lack cores beside them.
Placement place_unshared(const Problem& problem, const std::vector<Cost>& choices);

/// Moves whole hosts of workers to the first hosts of their group, and keeps their order.
Placement close_gaps(const Hardware& hardware, Placement placement);

}  // namespace udop
