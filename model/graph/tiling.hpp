#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Reads "auto", "none", or an object with `depth` and `tile`. A faulty value is reported, and counts as "auto".
TilingRequest read_tiling(const Given& given, const Evaluator& evaluator);

/// Reports each pinned tiling that the graph or its kernels rule out. The draft must have no errors.
void check_tilings(Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
