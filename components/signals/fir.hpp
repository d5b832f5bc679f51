#pragma once

#include "../support/extent.hpp"
#include "../support/require.hpp"
#include "history.hpp"
#include "strands.hpp"

namespace components {

/// UDOP Fir
/// Filters a stream with real taps, from rest, and keeps one result in every so many, starting with the first.
/// That is scipy.signal.lfilter(taps, 1, x)[::decimation], whatever the blocks' lengths. DesignFir makes taps.
/// TYPE T = float|double|complex64|complex128
/// + T[N] in
/// + double[K] taps
/// - T[M] out
/// PARAM int64 decimation = 1
/// CATEGORY Signals

// Without decimation, every kernel adds an output's products one by one, from the oldest sample on. With it,
// they add in strands.
template <class T>
long fir_window(const Cadence& cadence, long taps) {
    return cadence.down == 1 ? taps : window_for<T>(taps);
}

// The taps in the order of a window's samples.
template <class Real>
struct ReversedTaps {
    const double* taps;
    long count;
    long window;

    UDOP_HOST_DEVICE Real operator()(long k) const {
        const long age = window - 1 - k;
        return age < count ? static_cast<Real>(taps[age]) : 0;
    }
};

inline Cadence decimating_cadence(long decimation) {
    require(decimation >= 1, "the decimation is %ld, but must be 1 or more", decimation);
    return {1, decimation, 0};
}

inline long count_fir_outputs(const Cadence& cadence, long length, long taps) {
    require(taps >= 1, "taps is empty, but a filter needs at least one");
    return cadence.outputs_in(length);
}

}  // namespace components
