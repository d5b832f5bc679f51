#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace udop {

inline constexpr int max_rank = 8;
inline constexpr int max_split_rank = 4;

/// One number for each axis: a position, a shape or strides. It never allocates.
class Point {
public:
    Point() = default;
    Point(std::initializer_list<long> values) : Point(std::span(values)) {}
    explicit Point(std::span<const long> values);
    static Point filled(int rank, long value);

    [[nodiscard]] int rank() const { return rank_; }
    long& operator[](int axis) { return values_[axis]; }
    long operator[](int axis) const { return values_[axis]; }
    [[nodiscard]] const long* begin() const { return values_.data(); }
    [[nodiscard]] const long* end() const { return values_.data() + rank_; }
    void push_back(long value) { values_.at(rank_++) = value; }

    bool operator==(const Point& other) const { return std::ranges::equal(*this, other); }

private:
    std::array<long, max_rank> values_{};
    int rank_ = 0;
};

/// The shape of `rows` arrays of the given shape, stacked, and the shape of one row again.
Point prepend(long rows, const Point& shape);
Point row_shape(const Point& shape);

/// The half-open range [begin, end) on each axis. A box of rank 0 holds one point.
struct Box {
    Point begin;
    Point end;

    static Box of_shape(const Point& shape) { return {Point::filled(shape.rank(), 0), shape}; }

    [[nodiscard]] int rank() const { return begin.rank(); }
    [[nodiscard]] long extent(int axis) const { return std::max(end[axis] - begin[axis], 0L); }
    [[nodiscard]] Point shape() const;
    [[nodiscard]] long volume() const;
    [[nodiscard]] bool empty() const;
    [[nodiscard]] bool contains(const Box& other) const;

    bool operator==(const Box&) const = default;
};

Box intersect(const Box& a, const Box& b);
/// The smallest box that holds both.
Box hull(const Box& a, const Box& b);
Box translate(const Box& box, const Point& offset);
/// Disjoint boxes that cover the points of `box` outside `hole`.
std::vector<Box> subtract(const Box& box, const Box& hole);

/// Where share `part` of `parts` starts on an axis of `extent` points: ⌊part × extent / parts⌋.
long share_begin(long extent, long parts, long part);
/// The points of `extents` that belong to a box of shares, when each axis is cut into `parts`.
Box share_of(const Point& extents, const Point& parts, const Box& shares);
/// The position of the nth point of a shape, in row-major order.
Point unravel(long index, const Point& shape);

/// The product of the extents and `element_size`, or nothing if that overflows.
std::optional<long> checked_bytes(const Point& shape, std::size_t element_size);

/// Calls `visit` with each point of the box, in row-major order.
template <class Visitor>
void for_each_point(const Box& box, Visitor&& visit) {
    if (box.empty()) return;
    for (Point at = box.begin;;) {
        visit(static_cast<const Point&>(at));
        int axis = box.rank() - 1;
        for (; axis >= 0 && ++at[axis] == box.end[axis]; axis--) at[axis] = box.begin[axis];
        if (axis < 0) return;
    }
}

/// "[3][4]", as a shape follows a type.
std::string to_string(const Point& shape);
/// "[0:3][2:4]".
std::string to_string(const Box& box);

}  // namespace udop
