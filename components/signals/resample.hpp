#pragma once

#include <numeric>

#include "../support/extent.hpp"
#include "history.hpp"
#include "strands.hpp"
#include "windowed_sinc.hpp"

namespace components {

/// UDOP Resample
/// Changes a stream's rate by the ratio up / down, which may be the two rates themselves.
/// Its filter is that of scipy.signal.resample_poly. It lags by half_width samples of the lower rate, and a
/// larger half_width gives it a sharper edge.
/// TYPE T = float|double|complex64|complex128
/// + T[N] in
/// - T[M] out
/// PARAM int64 up = 1
/// PARAM int64 down = 1
/// PARAM int half_width = 10
/// PARAM double beta = 5
/// CATEGORY Signals

// The low-pass filter, as one row of taps for each place that an output may have between two inputs.
// A row starts with the tap of the oldest sample.
template <class T>
struct FilterBank {
    Cadence cadence;
    long row_length;
    std::vector<Part<T>> rows;

    FilterBank(long up, long down, long half_width, double beta) {
        require(up >= 1 && down >= 1, "up is %ld and down is %ld, but both must be 1 or more", up, down);
        require(half_width >= 1, "half_width is %ld, but must be 1 or more", half_width);
        cadence = {up / std::gcd(up, down), down / std::gcd(up, down), 0};
        const long larger = std::max(cadence.up, cadence.down);
        constexpr long most_taps = 1 << 24;
        require(larger <= most_taps / (2 * half_width),
                "the ratio %ld/%ld needs a filter of over %ld taps: choose a simpler ratio, or resample in "
                "stages",
                cadence.up, cadence.down, most_taps);
        const long length = 2 * half_width * larger + 1;
        std::vector<double> taps(length);
        design_windowed_sinc({0, 0.5 / larger, false}, WindowFunction("kaiser", beta), taps.data(), length);

        row_length = window_for<T>((length - 1) / cadence.up + 1);
        rows.resize(cadence.up * row_length);
        for (long k = 0; k < length; k++)
            rows[k % cadence.up * row_length + row_length - 1 - k / cadence.up] = cadence.up * taps[k];
    }
};

}  // namespace components
