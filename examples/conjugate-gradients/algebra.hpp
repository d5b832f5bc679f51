// The vector operations of conjugate gradients. A vector is a grid.
#pragma once

#include "../poisson/grid.hpp"

/// UDOP Apply
/// The product of the matrix −Δ and a vector.
/// + double[H][W] in   halo(1, zero)
/// - double[H][W] out
/// SPLIT H W
struct Apply {
    In in;
    Out out;

    UDOP_HOST_DEVICE void operator()(long y, long x) const { out(y, x) = minus_laplacian(in, y, x); }
};

/// UDOP Dot
/// + double[H][W] a
/// + double[H][W] b
/// - double       out  reduce(sum)
/// SPLIT H W
struct Dot {
    In a, b;

    UDOP_HOST_DEVICE double operator()(long y, long x) const { return a(y, x) * b(y, x); }
};

/// UDOP Step
/// Goes from a start along a direction: start + sign × length × direction.
/// + double[H][W] start
/// + double[H][W] direction
/// + double       length
/// - double[H][W] out
/// PARAM double sign = 1
/// SPLIT H W
struct Step {
    In start, direction;
    const double* length;  // On a GPU, only the device can read it.
    Out out;
    double sign;

    UDOP_HOST_DEVICE void operator()(long y, long x) const {
        out(y, x) = start(y, x) + sign * *length * direction(y, x);
    }
};
