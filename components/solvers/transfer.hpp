// Between the grids of multigrid. A coarse grid of n points along an axis has a fine one of 2n − 1, whose even
// points are the coarse ones.
#pragma once

#include "stencil.hpp"

namespace components {

inline long coarse_extent(long fine) {
    if (fine % 2 == 1) return fine / 2 + 1;
    throw std::invalid_argument(
        "a fine grid needs an odd number of points along each axis, such as 2^k + 1, but this one has " +
        std::to_string(fine));
}

template <class T>
void check_grids(const Index& fine, const Array<T>& coarse) {
    for (int axis = 0; axis < coarse.rank; axis++)
        if (coarse_extent(fine[axis]) != coarse.extent[axis])
            throw std::invalid_argument("an axis of " + std::to_string(fine[axis]) + " points has " +
                                        std::to_string(coarse_extent(fine[axis])) +
                                        " on the coarse grid, not " + std::to_string(coarse.extent[axis]));
}

/// UDOP Restrict
/// A plane grid on the next coarser one, by full weighting; the rim is copied. The extents must be odd, and 2n − 1
/// becomes n. guess is a coarse grid of zeros, from which to solve for a correction.
/// TYPE T = float|double
/// + T[H][W] in from(2*height, 2*width) halo(1)
/// - T[height][width] out
/// - T[height][width] guess
/// SPLIT height width
/// CATEGORY Solvers
inline void restrict_shape(long H, long W, long* height, long* width) {
    *height = coarse_extent(H);
    *width = coarse_extent(W);
}

/// UDOP Restrict3d
/// Restrict for a grid of three axes.
/// TYPE T = float|double
/// + T[D][H][W] in from(2*depth, 2*height, 2*width) halo(1)
/// - T[depth][height][width] out
/// - T[depth][height][width] guess
/// SPLIT depth height width
/// CATEGORY Solvers
inline void restrict_3d_shape(long D, long H, long W, long* depth, long* height, long* width) {
    *depth = coarse_extent(D);
    restrict_shape(H, W, height, width);
}

template <int Rank, class T>
struct Restriction {
    static constexpr int rank = Rank;
    Array<const T> in;
    Array<T> out, guess;

    Restriction(const Array<const T>& in, const Array<T>& out, const Array<T>& guess)
        : in(in), out(out), guess(guess) {
        check_grids(in.extent, out);
    }

    UDOP_HOST_DEVICE void rim(const Index& first, long x) const {
        row(out, first)[x] = *fine_point(first, x);
        row(guess, first)[x] = 0;
    }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        row(out, first)[x] = weighted<0>(fine_point(first, x)) / (1 << 2 * Rank);
        row(guess, first)[x] = 0;
    }

    [[nodiscard]] UDOP_HOST_DEVICE const T* fine_point(const Index& first, long x) const {
        return in.origin + 2 * (row(in, first) - in.origin) + 2 * x;
    }

    // With the weights 1 2 1 along each axis from this one on.
    template <int Axis>
    UDOP_HOST_DEVICE T weighted(const T* centre) const {
        if constexpr (Axis + 1 == Rank) {
            return centre[-1] + centre[1] + 2 * centre[0];
        } else {
            const long step = in.stride[Axis];
            return weighted<Axis + 1>(centre - step) + weighted<Axis + 1>(centre + step) +
                   2 * weighted<Axis + 1>(centre);
        }
    }
};

/// UDOP Prolong
/// Adds a coarse plane grid, interpolated bilinearly, to the next finer one: the correction of multigrid.
/// TYPE T = float|double
/// + T[H/2+1][W/2+1] in from(H/2, W/2) halo(1)
/// + T[H][W] fine
/// - T[H][W] out
/// SPLIT H W
/// CATEGORY Solvers

/// UDOP Prolong3d
/// Prolong for a grid of three axes.
/// TYPE T = float|double
/// + T[D/2+1][H/2+1][W/2+1] in from(D/2, H/2, W/2) halo(1)
/// + T[D][H][W] fine
/// - T[D][H][W] out
/// SPLIT D H W
/// CATEGORY Solvers

// Along each axis a fine point takes the mean of two coarse ones. For an even point, both are the one that it is.
template <int Rank, class T>
struct Prolongation {
    Array<const T> in, fine;
    Array<T> out;

    Prolongation(const Array<const T>& in, const Array<const T>& fine, const Array<T>& out)
        : in(in), fine(fine), out(out) {
        check_grids(fine.extent, in);
    }

    [[nodiscard]] Region fold(const Region& box) const { return box; }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        const long column = first[Rank - 1] + x;
        add(first, x, column / 2, (column + 1) / 2);
    }

    // For the point that lies between these coarse columns.
    UDOP_HOST_DEVICE void add(const Index& first, long x, long left, long right) const {
        const T sum = corners<0>(first, in.origin + left) + corners<0>(first, in.origin + right);
        row(out, first)[x] = row(fine, first)[x] + sum / (1 << Rank);
    }

    // The sum of a coarse column's points round the row, along each axis from this one on.
    template <int Axis>
    UDOP_HOST_DEVICE T corners(const Index& first, const T* column) const {
        if constexpr (Axis + 1 == Rank)
            return *column;
        else
            return corners<Axis + 1>(first, column + first[Axis] / 2 * in.stride[Axis]) +
                   corners<Axis + 1>(first, column + (first[Axis] + 1) / 2 * in.stride[Axis]);
    }
};

}  // namespace components
