#include "../support/launch.cuh"
#include "median.hpp"

namespace components {

// Quickselect without storage. The median lies from `low` to `high`, and each round counts the pixels on either
// side of a pivot. The nearest of them becomes the new bound, and the next pivot is halfway between the bounds.
template <class T>
__device__ T median_at(const Extended<T>& image, long y, long x, int radius) {
    constexpr T bottom = lowest<T>;
    constexpr T top = highest<T>;
    const int half = (2 * radius + 1) * (2 * radius + 1) / 2;
    T low = bottom;
    T high = top;
    for (T pivot = ordered(image(y, x));;) {
        int below = 0;
        int above = 0;
        T least = top, next_below = bottom, next_above = top, greatest = bottom;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                const T pixel = ordered(image(y + dy, x + dx));
                below += pixel < pivot ? 1 : 0;
                above += pixel > pivot ? 1 : 0;
                if (pixel < pivot && pixel > next_below) next_below = pixel;
                if (pixel > pivot && pixel < next_above) next_above = pixel;
                if (pixel >= low && pixel < least) least = pixel;
                if (pixel <= high && pixel > greatest) greatest = pixel;
            }
        }
        if (below <= half && above <= half) return pivot;
        low = below > half ? least : next_above;
        high = below > half ? next_below : greatest;
        if (low == high) return low;
        pivot = static_cast<T>(low / 2 + high / 2);
        if (!(pivot >= low && pivot <= high)) pivot = low;
    }
}

/// KERNEL median_cuda
/// > Median
/// @cuda
template <class T>
void median_cuda(udop::View<const T, 2> in, udop::View<T, 2> out, int radius, const char* edge, long H_begin,
                 long H_end, long W_begin, long W_end, cudaStream_t stream) {
    check_median_radius(radius);
    const Extended<T> image{in, edge_of(edge)};
    launch_points(stream, H_begin, H_end, W_begin, W_end,
                  [=] __device__(long y, long x) { out(y, x) = median_at(image, y, x, radius); });
}

}  // namespace components
