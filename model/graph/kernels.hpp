#pragma once

#include "model/graph/inference.hpp"

namespace udop {

/// Lists for each node the kernels that take its types and set the dimensions that nothing else does, or the
/// one that it pins. Reports a node that is left with none.
void choose_kernels(Draft& draft, const Extents& extents, Diagnostics& diagnostics);

}  // namespace udop
