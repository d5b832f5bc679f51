#include "threshold.hpp"

namespace components {

/// KERNEL threshold_cpu
/// > Threshold
/// @cpu
template <class T>
void threshold_cpu(udop::View<const T, 2> in, double level, udop::View<std::uint8_t, 2> out, bool dark,
                   long H_begin, long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++) {
        const T* pixels = &in(y, W_begin);
        std::uint8_t* mask = &out(y, W_begin);
#pragma omp simd
        for (long x = 0; x < W_end - W_begin; x++) mask[x] = mask_of(pixels[x], level, dark);
    }
}

}  // namespace components
