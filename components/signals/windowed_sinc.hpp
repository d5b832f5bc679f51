#pragma once

#include "band.hpp"
#include "windows.hpp"

namespace components {

// The ideal filter's impulse response under a window, scaled to a gain of 1 at 0 Hz if it passes that, else at
// half the rate if it passes that, else in the middle of its band.
inline void design_windowed_sinc(const Band& band, const WindowFunction& window, double* taps, long length) {
    const auto low_pass = [](double edge, double t) {
        return t == 0 ? 2 * edge : std::sin(2 * M_PI * edge * t) / (M_PI * t);
    };
    const bool starts_at_zero = band.lower == 0;
    const double middle = starts_at_zero ? 0 : (band.lower + band.upper) / 2;
    const double reference = !band.is_stopped ? middle : starts_at_zero ? 0.5 : 0;
    double gain = 0;
    for (long k = 0; k < length; k++) {
        const double t = k - (length - 1) / 2.0;
        const double inside = low_pass(band.upper, t) - low_pass(band.lower, t);
        taps[k] = (band.is_stopped ? (t == 0) - inside : inside) * window.at(k, length, false);
        gain += taps[k] * std::cos(2 * M_PI * reference * t);
    }
    require(gain != 0, "this window leaves nothing of %ld taps: raise the length", length);
    for (long k = 0; k < length; k++) taps[k] /= gain;
}

}  // namespace components
