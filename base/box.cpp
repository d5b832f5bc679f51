#include "base/box.hpp"

namespace udop {

Point::Point(std::span<const long> values) {
    for (const long value : values) push_back(value);
}

Point Point::filled(int rank, long value) {
    Point point;
    while (point.rank() < rank) point.push_back(value);
    return point;
}

Point prepend(long rows, const Point& shape) {
    Point stacked = {rows};
    for (const long extent : shape) stacked.push_back(extent);
    return stacked;
}

Point row_shape(const Point& shape) {
    return shape.rank() == 0 ? shape : Point(std::span(shape.begin() + 1, shape.end()));
}

Point Box::shape() const {
    Point shape;
    for (int axis = 0; axis < rank(); axis++) shape.push_back(extent(axis));
    return shape;
}

long Box::volume() const {
    if (empty()) return 0;
    long points = 1;
    for (int axis = 0; axis < rank(); axis++) points *= extent(axis);
    return points;
}

bool Box::empty() const {
    for (int axis = 0; axis < rank(); axis++)
        if (end[axis] <= begin[axis]) return true;
    return false;
}

bool Box::contains(const Box& other) const {
    for (int axis = 0; axis < rank(); axis++)
        if (other.begin[axis] < begin[axis] || other.end[axis] > end[axis]) return other.empty();
    return true;
}

Box intersect(const Box& a, const Box& b) {
    Box common = a;
    for (int axis = 0; axis < a.rank(); axis++) {
        common.begin[axis] = std::max(a.begin[axis], b.begin[axis]);
        common.end[axis] = std::max(common.begin[axis], std::min(a.end[axis], b.end[axis]));
    }
    return common;
}

Box hull(const Box& a, const Box& b) {
    if (b.empty()) return a;
    if (a.empty()) return b;
    Box both = a;
    for (int axis = 0; axis < a.rank(); axis++) {
        both.begin[axis] = std::min(a.begin[axis], b.begin[axis]);
        both.end[axis] = std::max(a.end[axis], b.end[axis]);
    }
    return both;
}

Box translate(const Box& box, const Point& offset) {
    Box moved = box;
    for (int axis = 0; axis < box.rank(); axis++) {
        moved.begin[axis] += offset[axis];
        moved.end[axis] += offset[axis];
    }
    return moved;
}

std::vector<Box> subtract(const Box& box, const Box& hole) {
    if (box.empty()) return {};
    const Box cut = intersect(box, hole);
    if (cut.empty()) return {box};

    // Peeling the slowest axes first keeps the slabs as contiguous as they can be.
    std::vector<Box> slabs;
    Box rest = box;
    for (int axis = 0; axis < box.rank(); axis++) {
        Box before = rest;
        Box after = rest;
        before.end[axis] = rest.begin[axis] = cut.begin[axis];
        after.begin[axis] = rest.end[axis] = cut.end[axis];
        if (!before.empty()) slabs.push_back(before);
        if (!after.empty()) slabs.push_back(after);
    }
    return slabs;
}

long share_begin(long extent, long parts, long part) {
    return extent / parts * part + extent % parts * part / parts;
}

Box share_of(const Point& extents, const Point& parts, const Box& shares) {
    Box share = shares;
    for (int axis = 0; axis < extents.rank(); axis++) {
        share.begin[axis] = share_begin(extents[axis], parts[axis], shares.begin[axis]);
        share.end[axis] = share_begin(extents[axis], parts[axis], shares.end[axis]);
    }
    return share;
}

Point unravel(long index, const Point& shape) {
    Point at = shape;
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
        at[axis] = index % shape[axis];
        index /= shape[axis];
    }
    return at;
}

std::optional<long> checked_bytes(const Point& shape, std::size_t element_size) {
    if (std::ranges::find(shape, 0) != shape.end()) return 0;
    auto bytes = static_cast<long>(element_size);
    for (const long extent : shape)
        if (__builtin_mul_overflow(bytes, extent, &bytes)) return std::nullopt;
    return bytes;
}

std::string to_string(const Point& shape) {
    std::string text;
    for (const long extent : shape) text.append("[").append(std::to_string(extent)).append("]");
    return text;
}

std::string to_string(const Box& box) {
    std::string text;
    for (int axis = 0; axis < box.rank(); axis++) {
        text.append("[").append(std::to_string(box.begin[axis]));
        text.append(":").append(std::to_string(box.end[axis])).append("]");
    }
    return text;
}

}  // namespace udop
