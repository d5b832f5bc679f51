#pragma once

#include <optional>
#include <vector>

#include "base/dataflow.hpp"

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

}  // namespace udop
