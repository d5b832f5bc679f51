// The order in which a decimating filter adds its products, on every target. It suits vectors of 64 bytes.
// The window is cut into pieces with one sample for each strand. The last piece overlaps its neighbour as far as
// it must, with taps of zero there. Each strand adds its own products, and the strands are then folded in halves.
#pragma once

#include "samples.hpp"

namespace components {

template <class T>
constexpr long strand_count = 64 / sizeof(T);

// A short filter gets taps of zero for older samples, to fill one piece.
template <class T>
constexpr long window_for(long taps) {
    return taps > strand_count<T> ? taps : strand_count<T>;
}

// `tap(k)` multiplies `samples[oldest + k]`.
template <class T, class Samples, class Taps>
UDOP_HOST_DEVICE T sum_in_strands(Samples samples, long oldest, long window, Taps tap) {
    constexpr long strands = strand_count<T>;
    T sums[strands] = {};
    for (long done = 0; done < window; done += strands) {
        const long first = done + strands < window ? done : window - strands;
        for (long s = 0; s < strands; s++)
            sums[s] += samples[oldest + first + s] * (first + s >= done ? tap(first + s) : Part<T>{0});
    }
    for (long half = strands / 2; half > 0; half /= 2)
        for (long s = 0; s < half; s++) sums[s] += sums[s + half];
    return sums[0];
}

}  // namespace components
