#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Reads "auto", a number of workers, or a list of parts. A faulty value is reported, and counts as "auto".
ParallelRequest read_parallel(const Given& given, const Evaluator& evaluator);

/// Finds the nodes that may be copied, and holds each node's `parallel` against what it can do.
void check_parallel(Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
