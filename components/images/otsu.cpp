#include "otsu.hpp"

#include <algorithm>
#include <vector>

namespace components {

// Each lane has a range of its own, since a compiler may not reorder one minimum of reals.
template <class T>
PixelRange<T> range_of_pixels(const T* pixels, long count) {
    constexpr long lanes = 512 / sizeof(T);
    T low[lanes];
    T high[lanes];
    std::fill_n(low, lanes, highest<T>);
    std::fill_n(high, lanes, lowest<T>);
    for (long start = 0; start < count; start += lanes) {
        const long used = std::min(lanes, count - start);
#pragma omp simd
        for (long lane = 0; lane < used; lane++) widen_range(low[lane], high[lane], pixels[start + lane]);
    }
    return {*std::min_element(low, low + lanes), *std::max_element(high, high + lanes)};
}

// Neighbours mostly share a bin. They count in different copies of it, so that none waits for the one before.
template <class T>
void count_pixels(const T* pixels, long count, OtsuBins<T> bins, std::vector<long>& counts) {
    constexpr int copies = 4;
    constexpr long batch = 1024;
    counts.assign((bins.count + 1) * copies, 0);
    int slots[batch];
    for (long start = 0; start < count; start += batch) {
        const int used = static_cast<int>(std::min(batch, count - start));
#pragma omp simd
        for (int i = 0; i < used; i++) slots[i] = bins.of(pixels[start + i]) * copies + i % copies;
#pragma GCC unroll 4
        for (int i = 0; i < used; i++) counts[slots[i]]++;
    }
    for (int bin = 0; bin < bins.count; bin++) {
        long total = 0;
        for (int copy = 0; copy < copies; copy++) total += counts[bin * copies + copy];
        counts[bin] = total;
    }
}

struct OtsuHistogram {
    std::vector<long> counts;
};

template <class T>
void otsu_setup(OtsuHistogram** state, int bins) {
    *state = new OtsuHistogram{std::vector<long>(most_otsu_bins<T>(bins))};
}

void otsu_finish(OtsuHistogram* state) { delete state; }

/// KERNEL otsu_cpu
/// > Otsu
/// @cpu
/// SETUP otsu_setup
/// FINISH otsu_finish
/// FLAGS -fno-trapping-math
template <class T>
void otsu_cpu(OtsuHistogram* state, const T* in, double* out, int bins, long H, long W) {
    const OtsuBins<T> division(range_of_pixels(in, H * W), bins);
    count_pixels(in, H * W, division, state->counts);
    *out = division.level(state->counts.data());
}

}  // namespace components
