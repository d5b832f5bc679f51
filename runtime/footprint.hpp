#pragma once

#include "base/program.hpp"

// Which points of a token some of a node's workers write or read. `shares` is their box in the grid of
// parts. Each answer follows from the token's own shape, so a producer can work out what its consumers need.
namespace udop {

inline long divide_down(long dividend, long divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}
inline long divide_up(long dividend, long divisor) { return -divide_down(-dividend, divisor); }

inline Point negate(Point offset) {
    for (int axis = 0; axis < offset.rank(); axis++) offset[axis] = -offset[axis];
    return offset;
}

/// What they write of an output. All of a reduction belongs to the first worker, once it is combined.
Box written_box(const Program& program, PortRef output, const Box& shares, const Point& shape);

/// Whether `from` scales a dimension that each firing fixes. How far such an input is read past its edges
/// depends on the firing's `extents`; which of its points are read does not.
bool has_open_scale(const Node& node, const Port& input);

/// What they read of an input, without its halo.
Box centre_box(const Program& program, PortRef input, const Box& shares, const Point& shape,
               const std::vector<long>& extents = {});

/// What they read of an input. It reaches past the array's edge on axes that have a boundary mode.
Box read_box(const Program& program, PortRef input, const Box& shares, const Point& shape,
             const std::vector<long>& extents = {});

/// What a kernel may read of an input to compute a box of the split dimensions.
Box reach(const Box& split_box, const Port& input, const Point& shape);

/// Whether a kernel gets only a part of the port's array, which then need not be dense.
bool is_cut(const Port& port);

/// The width of the rim that `border` leaves out of the kernel's box, along each split dimension.
Point rim_widths(const Node& node);

/// The points of a grid that are no such rim.
Box inside_rim(const Node& node, const Point& grid);

/// The first index along the port's last axis that the node's kernel computes.
long row_start(const Node& node, const Port& port);

/// The points of a port that lie in a box of the split dimensions.
Box project(const Box& split_box, const Port& port, const Point& shape);

/// The other way round, for an output that is no reduction.
Box split_box_of(const Box& box, const Node& node, const Port& output);

}  // namespace udop
