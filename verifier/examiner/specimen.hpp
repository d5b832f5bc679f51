#pragma once

#include "runtime/firing.hpp"
#include "udop/call.h"

namespace udop::examiner {

/// Inputs to try a node's kernels on. Each has one block, which holds all that the domain reads.
struct Specimen {
    /// Without SPLIT, its extents are those before SHAPE, and its shapes are not resolved.
    Firing firing;
    Box domain;  ///< The points of the split dimensions to compute.
    bool made_up = false;

    [[nodiscard]] const Block& block(int input) const { return *firing.inputs[input]->blocks.front(); }
    [[nodiscard]] const Point& shape(int input) const { return firing.inputs[input]->token.shape; }
};

/// What the executor has handed a kernel. Both are valid until that call returns.
BlockPtr borrow_block(const Port& port, const udop_array& array, Memory& host);
Specimen borrow_specimen(const Node& node, const udop_call& call, Memory& host);

/// An input that is the block.
InputPtr input_of(BlockPtr block, const Point& shape);

/// The bytes of input that a box reads, and of output that it writes.
long bytes_touched(const Node& node, const Specimen& specimen, const Box& box);

/// A copy of as much as a box of the domain needs.
Specimen excerpt(const Node& node, const Specimen& specimen, const Box& box);

/// A copy with random numbers in the range of the real ones, so that no zero and no symmetry hides a fault.
/// Integers may be indices, and stay unless all are equal.
Specimen varied(const Node& node, const Specimen& specimen);

/// A copy whose floating-point numbers are a few last places larger. Whole ones may be flags, and stay.
Specimen jittered(const Node& node, const Specimen& specimen, unsigned seed);

}  // namespace udop::examiner
