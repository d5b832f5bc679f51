#include "../support/launch.cuh"
#include "threshold.hpp"

namespace components {

/// KERNEL threshold_cuda
/// > Threshold
/// @cuda
template <class T>
void threshold_cuda(udop::View<const T, 2> in, double level, udop::View<std::uint8_t, 2> out, bool dark,
                    long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    launch_points(stream, H_begin, H_end, W_begin, W_end,
                  [=] __device__(long y, long x) { out(y, x) = mask_of(in(y, x), level, dark); });
}

}  // namespace components
