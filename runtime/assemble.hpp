#pragma once

#include <functional>

#include "base/dataflow.hpp"
#include "runtime/token.hpp"

namespace udop {

/// What a team wants of an input.
struct Order {
    const Port& port;
    Box box;
    Memory& memory;
    long row_start = 0;  ///< See `row_start`.
    /// Tells apart the consumers that may run at once. Of those, only one can use a producer's margin.
    std::uint32_t consumer = 0;
    /// Fills a new block by calling its argument on boxes that make up `box`. Without it, the caller's thread does.
    std::function<void(const std::function<void(const Box&)>&)> spread;
};

/// A block that holds the ordered box, with the boundary modes applied. It is a producer's own block wherever
/// that will do, with at most the halo copied in. A port that no split cuts gets a dense block.
BlockPtr assemble(const Token& token, const Order& order);

/// How an array of the port is best laid out there. Only readers that take strides allow padding.
/// A CPU's vector loop starts at `row_start`, but a GPU's threads count from 0.
Packing packing_of(const Port& port, const Memory& memory, bool may_pad, long row_start);

/// The number of axes before the first that is cut. They index separate fields, as in `a[4][I][J][K]`.
int stacked_axes(const Port& port);

}  // namespace udop
