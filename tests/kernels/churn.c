#include "churn.h"

/// UDOP Noise
/// - uint32[H][W] out
/// SPLIT H W

/// KERNEL noise
/// > Noise
/// @cpu
void noise(unsigned* out, const long* out_stride, long H_begin, long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) out[y * out_stride[0] + x] = (unsigned)(y * 7919 + x);
}

/// UDOP Churn
/// A stencil that hashes each point. `blocks` sets how much of the GPU its CUDA kernel uses, and so its speed.
/// + uint32[H][W] in halo(1)
/// - uint32[H][W] out border(in)
/// PARAM int rounds = 16
/// PARAM int blocks = 2
/// SPLIT H W

/// KERNEL churn_cpu
/// > Churn
/// @cpu
void churn_cpu(const unsigned* in, const long* in_stride, unsigned* out, const long* out_stride, int rounds,
               long H_begin, long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++)
            out[y * out_stride[0] + x] = churn_point(in + y * in_stride[0] + x, in_stride[0], rounds);
}

/// UDOP Forget
/// + uint32[H][W] in

/// KERNEL forget
/// > Forget
/// @cpu
void forget(void) {}
