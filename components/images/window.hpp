// What the filters share: rectangles of pixels, and what a window shows past the image's edge.
#pragma once

#include <stdexcept>
#include <string>

#include "../support/choice.hpp"
#include "../support/number.hpp"

namespace components {

// Half-open.
struct Span {
    long begin, end;

    [[nodiscard]] UDOP_HOST_DEVICE long size() const { return end - begin; }

    // With `radius` more at each end, as far as an axis of `extent` pixels goes.
    [[nodiscard]] UDOP_HOST_DEVICE Span widened(long radius, long extent) const {
        return {begin > radius ? begin - radius : 0, end + radius < extent ? end + radius : extent};
    }
};

// Dense scratch memory as a piece of an image, indexed by that image's coordinates.
template <class T>
udop::View<T, 2> view_of(T* pixels, Span rows, Span columns, long height, long width) {
    return {pixels - rows.begin * columns.size() - columns.begin, {columns.size(), 1}, {height, width}};
}

enum class Edge { mirror, reflect, clamp, zero };

inline Edge edge_of(const char* name) {
    return choose<Edge>("edge", name, {"mirror", "reflect", "clamp", "zero"});
}

// The position on an axis that `position` shows, or -1 for a zero. It is never further from a pixel of the
// image than `position` is, so a plain halo covers it, and the runtime need not copy the image to pad it.
UDOP_HOST_DEVICE inline long shown_at(long position, long extent, Edge edge) {
    if (position >= 0 && position < extent) return position;
    if (edge == Edge::zero) return -1;
    if (edge == Edge::clamp || extent == 1) return position < 0 ? 0 : extent - 1;
    const long period = edge == Edge::mirror ? 2 * extent - 2 : 2 * extent;
    const long phase = (position % period + period) % period;
    if (phase < extent) return phase;
    return edge == Edge::mirror ? period - phase : period - 1 - phase;
}

// An image that goes on past its edges.
template <class T>
struct Extended {
    udop::View<const T, 2> image;
    Edge edge;

    UDOP_HOST_DEVICE T operator()(long y, long x) const {
        const long row = shown_at(y, image.extent[0], edge);
        const long column = shown_at(x, image.extent[1], edge);
        return row < 0 || column < 0 ? T{0} : image(row, column);
    }
};

}  // namespace components
