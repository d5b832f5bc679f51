// The functions that a formula may call, for float and double, on CPUs and GPUs.
#pragma once

#include <cmath>

#include "udop/kernel.h"

namespace udop::formula {

using std::abs, std::atan, std::cbrt, std::ceil, std::cos, std::exp, std::floor, std::log, std::log10,
    std::log2, std::pow, std::round, std::sin, std::sqrt, std::tan, std::trunc;

// The result has the divisor's sign.
template <class Real>
UDOP_HOST_DEVICE Real modulo(Real a, Real b) {
    const Real rest = std::fmod(a, b);
    return rest != 0 && (a < 0) != (b < 0) ? rest + b : rest;
}

// In both, a NaN wins.
template <class Real, class... More>
UDOP_HOST_DEVICE Real min(Real least, More... more) {
    ((least = more < least || more != more ? more : least), ...);
    return least;
}

template <class Real, class... More>
UDOP_HOST_DEVICE Real max(Real most, More... more) {
    ((most = more > most || more != more ? more : most), ...);
    return most;
}

}  // namespace udop::formula
