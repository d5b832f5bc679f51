// Runs a translated loop. A Kernel has `rank`, `lanes`, `Sums`, `iterate` and `commit`.
#pragma once

#include <map>

#include "udop/offload/nest.hpp"

namespace udop::offload {

struct Geometry {
    int blocks = 0;  ///< 0 for as many as the loop fills.
    int threads = 256;
};

/// In place of the GPU. It goes backwards, and sums by blocks, as a GPU may.
template <class Kernel>
void emulate(const Kernel& kernel, const Nest<Kernel::rank>& nest, Geometry geometry) {
    std::vector<typename Kernel::Sums> levels(1);
    long values[Kernel::rank];
    for (long index = nest.size() - 1; index >= 0; index--) {
        nest.locate(index, values);
        kernel.iterate(values, index == nest.size() - 1, Lane(), levels[0]);
        const long width = std::max(geometry.threads, 2);
        for (long level = 0, rest = index; rest > 0 && rest % width == 0; level++, rest /= width) {
            levels.resize(std::max<std::size_t>(levels.size(), level + 2));
            levels[level + 1].merge(levels[level]);
            levels[level] = {};
        }
    }
    for (std::size_t level = 1; level < levels.size(); level++) levels[0].merge(levels[level]);
    kernel.commit(levels[0]);
}

#ifdef __CUDACC__

constexpr int most_summing_blocks = 8192;
constexpr int usual_threads = Geometry().threads, most_threads = 1024;

/// Lane 0 gets the sum of the first `count` lanes, which must all call this.
template <class Sums>
__device__ void merge_warp(Sums& sums, int count) {
    const int lane = threadIdx.x % warp_size;
    const unsigned mask = count == warp_size ? ~0U : (1U << count) - 1;
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        unsigned words[(sizeof(Sums) + 3) / 4];
        memcpy(words, &sums, sizeof sums);
        for (unsigned& word : words) word = __shfl_down_sync(mask, word, distance);
        Sums other;
        memcpy(&other, words, sizeof other);
        if (lane + distance < count) sums.merge(other);
    }
}

/// Thread 0 gets the block's sum, formed in a fixed order.
template <class Sums>
__device__ void merge_block(Sums& sums) {
    __shared__ alignas(Sums) unsigned char room[warp_size * sizeof(Sums)];
    Sums* const of_warps = reinterpret_cast<Sums*>(room);
    const int warp = threadIdx.x / warp_size, warps = (blockDim.x + warp_size - 1) / warp_size;
    merge_warp(sums, min(warp_size, static_cast<int>(blockDim.x) - warp * warp_size));
    if (threadIdx.x % warp_size == 0) of_warps[warp] = sums;
    __syncthreads();
    if (threadIdx.x >= warps) return;
    sums = of_warps[threadIdx.x];
    merge_warp(sums, warps);
}

/// Without bounds nvcc saves registers, and a thread then waits for one load before it issues the next.
template <class Kernel, int MostThreads>
__global__ void __launch_bounds__(MostThreads, MostThreads == usual_threads ? 2 : 1)
    run_iterations(const __grid_constant__ Kernel kernel, const Nest<Kernel::rank> nest,
                   typename Kernel::Sums* of_blocks) {
    const long size = nest.size(), groups = blockDim.x / Kernel::lanes;
    const Lane lane{static_cast<int>(threadIdx.x % Kernel::lanes), Kernel::lanes};
    typename Kernel::Sums sums;
#pragma unroll 1
    for (long index = blockIdx.x * groups + threadIdx.x / Kernel::lanes; index < size;
         index += gridDim.x * groups) {
        long values[Kernel::rank];
        if (Kernel::rank > 1 && size >> 32 == 0)  // Narrow division is several times as fast.
            nest.locate(static_cast<unsigned>(index), values);
        else
            nest.locate(index, values);
        kernel.iterate(values, index == size - 1, lane, sums);
    }
    if constexpr (!std::is_empty_v<typename Kernel::Sums>) {
        merge_block(sums);
        if (threadIdx.x == 0) of_blocks[blockIdx.x] = sums;
    }
}

template <class Kernel>
__global__ void commit_sums(const __grid_constant__ Kernel kernel, const typename Kernel::Sums* of_blocks,
                            int blocks) {
    typename Kernel::Sums sums;
    for (int block = threadIdx.x; block < blocks; block += blockDim.x) sums.merge(of_blocks[block]);
    merge_block(sums);
    if (threadIdx.x == 0) kernel.commit(sums);
}

/// Only queues the work. If it fails, nothing has run.
template <class Kernel>
cudaError_t enqueue(const Kernel& kernel, const Nest<Kernel::rank>& nest, Geometry geometry,
                    cudaStream_t stream) {
    using Sums = typename Kernel::Sums;
    constexpr bool has_sums = !std::is_empty_v<Sums>;
    const long groups = std::max(std::min(geometry.threads, most_threads) / Kernel::lanes, 1);
    const long threads = groups * Kernel::lanes;
    const long blocks =
        std::min<long>(geometry.blocks > 0 ? geometry.blocks : (nest.size() + groups - 1) / groups,
                       has_sums ? most_summing_blocks : std::numeric_limits<int>::max());
    thread_local std::map<cudaStream_t, Sums*> rooms;
    Sums*& of_blocks = rooms[stream];
    if (has_sums && of_blocks == nullptr &&
        cudaMalloc(&of_blocks, most_summing_blocks * sizeof(Sums)) != cudaSuccess)
        return cudaGetLastError();
    const auto run = threads <= usual_threads ? run_iterations<Kernel, usual_threads>
                                              : run_iterations<Kernel, most_threads>;
    run<<<blocks, threads, 0, stream>>>(kernel, nest, of_blocks);
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) return status;
    if constexpr (has_sums) commit_sums<<<1, 512, 0, stream>>>(kernel, of_blocks, blocks);
    return cudaSuccess;
}

#endif

}  // namespace udop::offload
