// Rows with their margins in place, so that a CPU filter's inner loops need no test for the edge.
#pragma once

#include <algorithm>
#include <vector>

#include "window.hpp"

namespace components {

// `line` is for `columns` and `radius` more at each end. Fills its part outside the image from the rest.
template <class T>
void pad_line(T* line, Span columns, long radius, long width, Edge edge) {
    const long first = columns.begin - radius;
    const auto fill = [&](long x) {
        const long shown = shown_at(x, width, edge);
        line[x - first] = shown < 0 ? T{0} : line[shown - first];
    };
    for (long x = first; x < 0; x++) fill(x);
    for (long x = width; x < columns.end + radius; x++) fill(x);
}

// The rows under a square window that moves down an image.
template <class T>
class PaddedRows {
public:
    // Calls `visit(y)` for each row, during which `row` gives those round it. Each pixel passes through `adjust`.
    template <class Adjust, class Visit>
    void sweep(Extended<T> in, Span rows, Span columns, long radius, Adjust adjust, Visit visit) {
        const long width = in.image.extent[1];
        const Span inside = columns.widened(radius, width);
        radius_ = radius;
        length_ = columns.size() + 2 * radius;
        pixels_.resize((2 * radius + 1) * length_);
        for (long y = rows.begin - radius; y < rows.end + radius; y++) {
            T* line = &pixels_[start_of(y)];
            if (const long shown = shown_at(y, in.image.extent[0], in.edge); shown < 0) {
                std::fill_n(line, length_, T{0});
            } else {
                const T* source = &in.image(shown, inside.begin);
                std::transform(source, source + inside.size(), line + inside.begin - (columns.begin - radius),
                               adjust);
                pad_line(line, columns, radius, width, in.edge);
            }
            if (y - radius >= rows.begin) visit(y - radius);
        }
    }

    // Points at the first of the columns.
    [[nodiscard]] const T* row(long y) const { return &pixels_[start_of(y) + radius_]; }

private:
    [[nodiscard]] long start_of(long y) const { return (y + radius_) % (2 * radius_ + 1) * length_; }

    std::vector<T> pixels_;
    long radius_ = 0;
    long length_ = 0;
};

}  // namespace components
