#pragma once

#include "base/dataflow.hpp"
#include "verifier/examiner/elements.hpp"

namespace udop::examiner {

/// How far apart the rows of a cut port lie. Any other port is dense.
enum class Spacing {
    dense,     ///< As for a lone worker.
    padded,    ///< With poison between the rows.
    repadded,  ///< The same, with other strides.
    fenced,    ///< With a guard page between the rows, where there are not too many.
};

/// How one port's array is put before a kernel.
struct Staging {
    Spacing spacing = Spacing::dense;
    Poison poison = Poison::zero;
    bool flush_end = false;  ///< A guard page follows the last point at once; else one precedes the first.
};

/// Where an array's points lie, in elements from the first that is shown.
struct Geometry {
    Box shown;  ///< The bounds that the kernel is told. As in a real run, they may exceed what it may use.
    Box frame;  ///< The points that the strides keep apart.
    Point strides;
    int fenced_axis = none;  ///< The axes before this one number the rows that have pages of their own.

    [[nodiscard]] long offset_of(const Point& at) const;
    /// A gap between two rows counts half to each.
    [[nodiscard]] Point point_at(long offset) const;
};

/// Makes room for the `present` box of an array. Ports of different `ordinal` get different strides.
Geometry lay_out(const Port& port, const Point& shape, const Box& present, Spacing spacing, int ordinal);

}  // namespace udop::examiner
