#include <cstdint>

__global__ void weigh(udop::View<const uint32_t, 2> in, udop::View<uint32_t, 2> out, long top, long left,
                      long right) {
    const long y = top + blockIdx.x;
    for (long x = left + threadIdx.x; x < right; x += blockDim.x) {
        uint32_t sum = 0;
        for (int n = 0; n < 25; n++) sum += (n + 1) * in(y + n / 5 - 2, x + n % 5 - 2);
        out(y, x) = sum;
    }
}

/// KERNEL window_cuda
/// > Window
/// @cuda
void window_cuda(udop::View<const uint32_t, 2> in, udop::View<uint32_t, 2> out, long H_begin, long H_end,
                 long W_begin, long W_end, cudaStream_t stream) {
    weigh<<<H_end - H_begin, 64, 0, stream>>>(in, out, H_begin, W_begin, W_end);
}
