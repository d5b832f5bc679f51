// A phase is a 64-bit fraction of a turn. It wraps by itself, and sample n has the same phase however the
// stream was cut into blocks.
#pragma once

#include <cmath>
#include <cstdint>

#include "../support/require.hpp"
#include "samples.hpp"

namespace components {

using Phase = std::uint64_t;

inline Phase phase_of_turns(double turns) {
    const auto magnitude = static_cast<Phase>(std::ldexp(std::fmod(std::fabs(turns), 1), 64));
    return turns < 0 ? -magnitude : magnitude;
}

inline Phase phase_of_radians(double phase) {
    require(std::isfinite(phase), "the phase is %g, but must be a finite number of radians", phase);
    return phase_of_turns(phase / (2 * M_PI));
}

// From one sample to the next.
inline Phase phase_step(double frequency, double rate) {
    require(rate > 0, "the rate is %g, but must be above 0", rate);
    require(std::isfinite(frequency / rate), "the frequency is %g, but must be finite", frequency);
    return phase_of_turns(frequency / rate);
}

// 1 - x²/(n (n-1)) (1 - x²/((n+2) (n+1)) (…)): Taylor's series of cos x from n = 2, and of sin x / x from 3.
template <int First, int Terms, class Real>
UDOP_HOST_DEVICE inline Real alternating_series(Real square) {
    constexpr auto factor = static_cast<Real>(1.0 / (First * (First - 1)));
    if constexpr (Terms == 1)
        return 1 - square * factor;
    else
        return 1 - square * factor * alternating_series<First + 2, Terms - 1>(square);
}

// exp(i phase), from + and * alone, so that it vectorises and CPUs and GPUs give the same bits.
template <class Real>
UDOP_HOST_DEVICE inline Cartesian<Real> phasor(Phase phase) {
    constexpr bool is_single = sizeof(Real) == 4;
    using Signed = std::conditional_t<is_single, std::int32_t, std::int64_t>;
    using Unsigned = std::make_unsigned_t<Signed>;
    constexpr int bits = 8 * sizeof(Real);
    constexpr int terms = is_single ? 4 : 8;
    constexpr auto radians_per_unit = static_cast<Real>(M_PI / 4 / (Unsigned{1} << (bits - 1)));

    // The nearest multiple of a quarter turn, and the angle from there.
    const auto leading = static_cast<Unsigned>(phase >> (64 - bits));
    const Unsigned quarters = (leading + (Unsigned{1} << (bits - 3))) >> (bits - 2);
    const Real x = static_cast<Real>(static_cast<Signed>(leading << 2)) * radians_per_unit;
    const Real cosine = alternating_series<2, terms>(x * x);
    const Real sine = x * alternating_series<3, terms>(x * x);
    const Real re = (quarters & 1) != 0 ? -sine : cosine;
    const Real im = (quarters & 1) != 0 ? cosine : sine;
    return {(quarters & 2) != 0 ? -re : re, (quarters & 2) != 0 ? -im : im};
}

}  // namespace components
