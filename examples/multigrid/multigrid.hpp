// A grid of 2n + 1 points has a coarser one of n, whose point i lies on the fine point 2i + 1.
#pragma once

#include "../poisson/grid.hpp"

/// UDOP Relax
/// One sweep of weighted Jacobi.
/// + double[H][W] u     halo(1, zero)
/// + double[H][W] f
/// - double[H][W] next
/// PARAM double weight = 0.8
/// SPLIT H W
struct Relax {
    In u, f;
    Out next;
    double weight;

    UDOP_HOST_DEVICE void operator()(long y, long x) const {
        const double diagonal = 2 * (square(cells(u.extent[0])) + square(cells(u.extent[1])));
        next(y, x) = u(y, x) + weight / diagonal * (f(y, x) - minus_laplacian(u, y, x));
    }
};

/// UDOP Restrict
/// The coarse grid's problem: the residual by full weighting, and a first guess of zero.
/// + double[2*H+1][2*W+1] r      from(2*H, 2*W) halo(1)
/// - double[H][W]         f
/// - double[H][W]         guess
/// SPLIT H W
struct Restrict {
    In r;
    Out f, guess;

    UDOP_HOST_DEVICE void operator()(long y, long x) const {
        const auto row = [&](long i) { return r(i, 2 * x) + 2 * r(i, 2 * x + 1) + r(i, 2 * x + 2); };
        f(y, x) = (row(2 * y) + 2 * row(2 * y + 1) + row(2 * y + 2)) / 16;
        guess(y, x) = 0;
    }
};

/// UDOP Correct
/// Adds the coarse grid's solution, interpolated bilinearly.
/// + double[H][W]     u
/// + double[H/2][W/2] coarse  from(H/2, W/2) halo(1, zero)
/// - double[H][W]     next
/// SPLIT H W
struct Correct {
    In u, coarse;
    Out next;

    // An even point lies between two coarse ones. For an odd point, both are the one that it lies on.
    UDOP_HOST_DEVICE void operator()(long y, long x) const {
        const auto row = [&](long i) { return coarse(i, (x + 1) / 2 - 1) + coarse(i, x / 2); };
        next(y, x) = u(y, x) + (row((y + 1) / 2 - 1) + row(y / 2)) / 4;
    }
};
