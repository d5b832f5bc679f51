#pragma once

#include "base/dataflow.hpp"
#include "runtime/block.hpp"

namespace udop {

/// A dense block in the host's memory that holds the reduction's identity.
BlockPtr identity_block(Memory& host_memory, ElementType type, Reduction reduction, const Point& shape);

/// Combines `part` into `total`, point by point. Both are dense, alike and in the host's memory.
void combine(Reduction reduction, Block& total, const Block& part);

}  // namespace udop
