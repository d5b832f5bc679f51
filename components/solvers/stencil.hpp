// What the solvers share. A grid includes its boundary: the rim, which is the first and last point along each axis.
//
// A stencil is a formula (see support/point_formula.hpp) whose call operator is for the inner points. It also has
// `rim(first, x)` for the others, and an array `out` with the grid's extents.
#pragma once

#include <stdexcept>
#include <string>

#include "../support/point_formula.hpp"

namespace components {

struct Span {
    long begin, end;
};

// The inner points among the `width` from `first` on.
template <int Rank>
UDOP_HOST_DEVICE Span inner_span(const Index& extent, const Index& first, long width) {
    for (int axis = 0; axis + 1 < Rank; axis++)
        if (first[axis] == 0 || first[axis] == extent[axis] - 1) return {0, 0};
    const long begin = first[Rank - 1] == 0 ? 1 : 0;
    return {begin, greater(begin, lesser(width, extent[Rank - 1] - 1 - first[Rank - 1]))};
}

// h² times the Laplacian, by second differences along each axis.
template <int Rank, class T>
UDOP_HOST_DEVICE T second_differences(const Array<const T>& u, const Index& first, long x) {
    const T* centre = row(u, first) + x;
    T sum = centre[-1] + centre[1];
    for (int axis = Rank - 2; axis >= 0; axis--) sum += centre[-u.stride[axis]] + centre[u.stride[axis]];
    return sum - 2 * Rank * centre[0];
}

// The greatest of some magnitudes, or 0 if there are none.
template <class T>
struct LargestInto {
    using Value = T;
    double* total;

    UDOP_HOST_DEVICE static T identity() { return 0; }
    UDOP_HOST_DEVICE static T combine(T a, T b) { return MaxInto<T>::combine(a, b); }
    UDOP_HOST_DEVICE void store(T value) const { MaxInto<double>{total}.store(value); }
};

inline double squared_spacing(double spacing) {
    if (!(spacing > 0)) throw std::invalid_argument("spacing must be above 0");
    return spacing * spacing;
}

// Calls `run(rank)` with the rank as a constant.
template <class Run>
void with_rank(int rank, Run run) {
    switch (rank) {
        case 1:
            return run(std::integral_constant<int, 1>());
        case 2:
            return run(std::integral_constant<int, 2>());
        case 3:
            return run(std::integral_constant<int, 3>());
        default:
            throw std::invalid_argument("a grid must have 1, 2 or 3 axes, but this one has " +
                                        std::to_string(rank));
    }
}

}  // namespace components
