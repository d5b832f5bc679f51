// −Δu = f on the unit square, with u = 0 on its edge. The solution is u = (x − x³)(y − y²). The five-point
// stencil is exact for a cubic, so all of a solver's error is its own.
#pragma once

#include "grid.hpp"

UDOP_HOST_DEVICE inline double position(long index, long points) { return (index + 1) / cells(points); }
UDOP_HOST_DEVICE inline double cubic(double x) { return x - x * x * x; }
UDOP_HOST_DEVICE inline double parabola(double y) { return y - y * y; }

/// UDOP Problem
/// The right-hand side, and a first guess of zero.
/// - double[H][W] f
/// - double[H][W] guess
/// SPLIT H W
struct Problem {
    Out f, guess;

    UDOP_HOST_DEVICE void operator()(long row, long column) const {
        const double y = position(row, f.extent[0]);
        const double x = position(column, f.extent[1]);
        f(row, column) = 6 * x * parabola(y) + 2 * cubic(x);
        guess(row, column) = 0;
    }
};

/// UDOP Residual
/// The residual f + Δu, and its largest magnitude.
/// + double[H][W] u        halo(1, zero)
/// + double[H][W] f
/// - double[H][W] r
/// - double       largest  reduce(max)
/// SPLIT H W
struct Residual {
    In u, f;
    Out r;

    UDOP_HOST_DEVICE double operator()(long y, long x) const {
        r(y, x) = f(y, x) - minus_laplacian(u, y, x);
        return std::fabs(r(y, x));
    }
};

/// UDOP Error
/// The largest distance from the known solution.
/// + double[H][W] u
/// - double       largest  reduce(max)
/// SPLIT H W
struct Error {
    In u;

    UDOP_HOST_DEVICE double operator()(long y, long x) const {
        return std::fabs(u(y, x) - cubic(position(x, u.extent[1])) * parabola(position(y, u.extent[0])));
    }
};
