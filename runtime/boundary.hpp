#pragma once

#include <optional>
#include <vector>

#include "base/dataflow.hpp"
#include "runtime/block.hpp"

namespace udop {

/// A box that a kernel reads, and where its values come from.
struct Patch {
    Box box;
    /// From a point of the box to the point of the array that it shows. Nothing where it shows zeros.
    std::optional<Point> offset;
};

/// Cuts a box that may reach past the array's edges into patches, by the port's boundary modes.
std::vector<Patch> patches_of(const Box& box, const Port& port, const Point& shape);

/// Disjoint boxes of the array that hold every value that those patches show.
std::vector<Box> sources_of(const Box& box, const Port& port, const Point& shape);

/// Fills the block's points past the array's edges that show points of `box`, as far as the port's halos reach.
/// A zero counts as showing the nearest point. The block is in the host's memory, and no axis is periodic.
void show_past_edges(Block& block, const Box& box, const Port& port, const Point& shape);

}  // namespace udop
