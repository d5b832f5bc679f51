// Sums in a fixed order, so that every run has the same bits: the parts of a launch each leave theirs in a
// slot of its own, and one more block adds up the slots.
#pragma once

namespace himeno {

constexpr int warp = 32;
constexpr int adding_threads = 1024;

// Lane 0 gets the sum over the warp.
__device__ inline double warp_sum(double value) {
    for (int distance = warp / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0U, value, distance);
    return value;
}

// Thread 0 gets the sum over the block.
template <int Threads>
__device__ double block_sum(double value) {
    __shared__ double of_warp[Threads / warp];
    value = warp_sum(value);
    if (threadIdx.x % warp == 0) of_warp[threadIdx.x / warp] = value;
    __syncthreads();
    if (threadIdx.x >= warp) return 0;
    return warp_sum(threadIdx.x < Threads / warp ? of_warp[threadIdx.x] : 0.0);
}

static __global__ void __launch_bounds__(adding_threads)
    add_up(const double* slots, int count, double* total) {
    double mine = 0;
#pragma unroll 16
    for (int n = threadIdx.x; n < count; n += adding_threads) mine += slots[n];
    const double sum = block_sum<adding_threads>(mine);
    if (threadIdx.x == 0) *total += sum;
}

}  // namespace himeno
