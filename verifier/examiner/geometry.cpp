#include "verifier/examiner/geometry.hpp"

#include <limits>

#include "runtime/footprint.hpp"
#include "verifier/examiner/tripwire.hpp"

namespace udop::examiner {
namespace {

int last_cut_axis(const Port& port) {
    int axis = static_cast<int>(port.axes.size()) - 1;
    while (axis >= 0 && port.axes[axis].split_axis == none) axis--;
    return axis;
}

/// Wide enough that an overreach lands in it, yet in proportion to a thin box.
long gap_after(const Port& port, int axis, long extent, int ordinal) {
    if (port.axes[axis].split_axis == none) return 1;
    return axis == last_cut_axis(port) ? std::min(extent, 40L) + 8 + ordinal % 7 : std::min(extent, 6L) + 1;
}

Geometry padded(const Port& port, const Box& array, const Box& present, int ordinal, long extra) {
    Box shown = present;
    for (int axis = 0; axis < shown.rank(); axis++) {
        shown.begin[axis]--;
        shown.end[axis]++;
    }
    shown = intersect(shown, array);
    Point strides = Point::filled(shown.rank(), 1);
    for (int axis = shown.rank() - 1; axis > 0; axis--) {
        const long extent = shown.extent(axis);
        strides[axis - 1] = strides[axis] * (extent + gap_after(port, axis, extent, ordinal) + extra);
    }
    return {shown, shown, strides};
}

/// Every point of the array gets an address of its own, so a fault tells exactly which was meant.
std::optional<Geometry> fenced(const Port& port, const Box& array, const Box& present, int ordinal) {
    constexpr long most_rows = 2048, spare_rows = 32;
    const auto page = static_cast<long>(page_size() / size_of(port.type));
    const int cut = last_cut_axis(port);
    Point strides = Point::filled(array.rank(), 1);
    long rows = 1;
    for (int axis = array.rank() - 1; axis > 0; axis--) {
        long& stride = strides[axis - 1];
        stride = strides[axis] * (array.extent(axis) + (axis < cut ? spare_rows : 1));
        if (axis == cut) stride = (stride / page + 3 + ordinal % 2) * page;
        if (axis <= cut) rows *= present.extent(axis - 1);
        // A kernel that reckons its offsets in an int must not overflow for our sake.
        if (rows > most_rows || stride > std::numeric_limits<int>::max() / array.extent(axis - 1))
            return std::nullopt;
    }
    return Geometry{present, array, strides, cut};
}

}  // namespace

long Geometry::offset_of(const Point& at) const {
    long offset = 0;
    for (int axis = 0; axis < at.rank(); axis++) offset += (at[axis] - shown.begin[axis]) * strides[axis];
    return offset;
}

Point Geometry::point_at(long offset) const {
    offset -= offset_of(frame.begin);
    Point at = frame.begin;
    for (int axis = 0; axis < at.rank(); axis++) {
        const long stride = std::max(strides[axis], 1L);
        const long used = axis + 1 < at.rank() ? frame.extent(axis + 1) * strides[axis + 1] : 1;
        const long index = divide_down(offset + (stride - used) / 2, stride);
        at[axis] += index;
        offset -= index * stride;
    }
    return at;
}

Geometry lay_out(const Port& port, const Point& shape, const Box& present, Spacing spacing, int ordinal) {
    if (spacing == Spacing::dense || last_cut_axis(port) == none || present.empty())
        return {present, present, dense_strides(present.shape())};
    const Box array = hull(Box::of_shape(shape), present);
    if (spacing == Spacing::fenced)
        if (const std::optional<Geometry> geometry = fenced(port, array, present, ordinal)) return *geometry;
    return padded(port, array, present, ordinal, spacing == Spacing::repadded ? 1 : 0);
}

}  // namespace udop::examiner
