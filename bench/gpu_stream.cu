// The GPU's part of the stream that gpu.py times.
#include <cstdint>

/// UDOP Scramble
/// + uint32[N] in
/// - uint32[N] out
/// PARAM int rounds
/// PARAM uint32 factor
/// SPLIT N

__global__ void scramble_points(const uint32_t* in, uint32_t* out, int rounds, uint32_t factor, long begin,
                                long end) {
    const long i = begin + static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= end) return;
    uint32_t value = in[i];
#pragma unroll 1
    for (int round = 0; round < rounds; round++) value = value * factor + 1;
    out[i] = value;
}

/// KERNEL scramble
/// > Scramble
/// @cuda
void scramble(const uint32_t* in, uint32_t* out, int rounds, uint32_t factor, long N_begin, long N_end,
              cudaStream_t stream) {
    constexpr int threads = 256;
    const auto blocks = static_cast<unsigned>((N_end - N_begin + threads - 1) / threads);
    scramble_points<<<blocks, threads, 0, stream>>>(in, out, rounds, factor, N_begin, N_end);
}
