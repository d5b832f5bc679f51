#include "churn.h"

__global__ void churn_box(const unsigned* in, long in_row, unsigned* out, long out_row, int rounds, long top,
                          long bottom, long left, long right) {
    for (long y = top + blockIdx.x; y < bottom; y += gridDim.x)
        for (long x = left + threadIdx.x; x < right; x += blockDim.x)
            out[y * out_row + x] = churn_point(in + y * in_row + x, in_row, rounds);
}

/// KERNEL churn_cuda
/// > Churn
/// @cuda
void churn_cuda(const unsigned* in, const long* in_stride, unsigned* out, const long* out_stride, int rounds,
                int blocks, long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    churn_box<<<blocks, 1024, 0, stream>>>(in, in_stride[0], out, out_stride[0], rounds, H_begin, H_end,
                                           W_begin, W_end);
}
