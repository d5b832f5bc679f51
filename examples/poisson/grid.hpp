// What the point formulas are written in. A formula is a struct that is called for a point (y, x).
#pragma once

#include <cmath>

#include "udop/kernel.h"

using In = udop::View<const double, 2>;
using Out = udop::View<double, 2>;

struct Box {
    long y_begin, y_end, x_begin, x_end;
};

struct Sum {
    UDOP_HOST_DEVICE static double identity() { return 0; }
    UDOP_HOST_DEVICE static double combine(double a, double b) { return a + b; }
};

// Unlike fmax it keeps a NaN, so that a solver that blows up cannot seem to converge.
struct Max {
    UDOP_HOST_DEVICE static double identity() { return -HUGE_VAL; }
    UDOP_HOST_DEVICE static double combine(double a, double b) { return a > b || std::isnan(a) ? a : b; }
};

// A grid holds the inner points of the unit square, so one of n points has n + 1 cells along that axis.
UDOP_HOST_DEVICE inline double cells(long points) { return points + 1.0; }

UDOP_HOST_DEVICE inline double square(double x) { return x * x; }

// The five-point stencil of −Δ. It needs halo(1, zero), which also supplies the boundary values.
UDOP_HOST_DEVICE inline double minus_laplacian(const In& u, long y, long x) {
    return square(cells(u.extent[0])) * (2 * u(y, x) - u(y - 1, x) - u(y + 1, x)) +
           square(cells(u.extent[1])) * (2 * u(y, x) - u(y, x - 1) - u(y, x + 1));
}
