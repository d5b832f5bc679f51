#include "../support/launch.cuh"
#include "otsu.hpp"

namespace components {

using OtsuCount = unsigned long long;

template <class T>
struct DeviceOtsu {
    DeviceBuffer<PixelRange<T>> ranges;
    DeviceBuffer<OtsuCount> counts;
};

constexpr long otsu_threads = 1L << 16;

// Leaves the whole image's range in `ranges[0]`, which has room for one range for each thread.
template <class T>
void find_range(const T* pixels, long count, PixelRange<T>* ranges, cudaStream_t stream) {
    const PixelRange<T> empty;
    launch_range(stream, 0, otsu_threads, [=] __device__(long thread) {
        PixelRange<T> range = empty;
        for (long i = thread; i < count; i += otsu_threads) widen_range(range.low, range.high, pixels[i]);
        ranges[thread] = range;
    });
    constexpr long fan_in = 16;
    for (long kept = otsu_threads / fan_in; kept > 0; kept /= fan_in) {
        launch_range(stream, 0, kept, [=] __device__(long thread) {
            PixelRange<T> range = ranges[thread];
            for (long other = 1; other < fan_in; other++) {
                const PixelRange<T> part = ranges[thread + other * kept];
                if (part.low < range.low) range.low = part.low;
                if (part.high > range.high) range.high = part.high;
            }
            ranges[thread] = range;
        });
    }
}

template <class T>
void otsu_cuda_setup(DeviceOtsu<T>** state) {
    *state = new DeviceOtsu<T>;
}

template <class T>
void otsu_cuda_finish(DeviceOtsu<T>* state) {
    delete state;
}

/// KERNEL otsu_cuda
/// > Otsu
/// @cuda
/// SETUP otsu_cuda_setup
/// FINISH otsu_cuda_finish
template <class T>
void otsu_cuda(DeviceOtsu<T>* state, const T* in, double* out, int bins, long H, long W,
               cudaStream_t stream) {
    // Threads count in several copies of the histogram, so that they seldom meet.
    const long slots = most_otsu_bins<T>(bins) + 1;
    const long copies = std::max(4L, (1L << 15) / slots);
    const long count = H * W;
    PixelRange<T>* ranges = state->ranges.reserve(otsu_threads);
    OtsuCount* counts = state->counts.reserve(copies * slots);

    find_range(in, count, ranges, stream);
    launch_range(stream, 0, copies * slots, [=] __device__(long slot) { counts[slot] = 0; });
    launch_range(stream, 0, otsu_threads, [=] __device__(long thread) {
        const OtsuBins<T> division(ranges[0], bins);
        OtsuCount* own = counts + thread % copies * slots;
        for (long i = thread; i < count; i += otsu_threads) atomicAdd(own + division.of(in[i]), OtsuCount{1});
    });
    launch_range(stream, 0, slots, [=] __device__(long slot) {
        OtsuCount total = 0;
        for (long copy = 0; copy < copies; copy++) total += counts[copy * slots + slot];
        counts[slot] = total;
    });
    launch_range(stream, 0, 1, [=] __device__(long) { *out = OtsuBins<T>(ranges[0], bins).level(counts); });
}

}  // namespace components
