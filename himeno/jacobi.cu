// The sweep is bound by memory bandwidth. Each block relaxes tiles of a plane, and leaves its share of the
// residual in a slot of its own. One more block adds up the slots, so every run has the same bits.
#include <algorithm>
#include <cstdint>

#include "gpu_memory.cuh"
#include "stencil.hpp"

namespace {

constexpr int warp = 32;
constexpr int relax_threads = 256;
constexpr int adding_threads = 1024;
constexpr long max_blocks = 1 << 18;

// A tile is what a block relaxes at once: two rows, or more where the rows are short.
struct Tiles {
    long first_column;  // A multiple of the warp's size, so that a warp reads whole cache lines.
    unsigned row_threads, across, down, count;
};

Tiles cover(const himeno::Box& box, int points_per_thread) {
    const long first_column = box.k_begin / warp * warp;
    const unsigned threads = (box.k_end - first_column + points_per_thread - 1) / points_per_thread;
    unsigned row_threads = relax_threads / 2;
    while (row_threads > warp && row_threads / 2 >= threads) row_threads /= 2;
    const unsigned rows = relax_threads / row_threads;
    const unsigned across = (threads + row_threads - 1) / row_threads;
    const unsigned down = (box.j_end - box.j_begin + rows - 1) / rows;
    return {first_column, row_threads, across, down,
            across * down * static_cast<unsigned>(box.i_end - box.i_begin)};
}

__device__ double warp_sum(double value) {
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

// Two blocks to a multiprocessor leave a thread the registers to issue all its loads before it waits.
template <class Memory>
__global__ void __launch_bounds__(relax_threads, 2)
    relax_tiles(himeno::Fields<const float> fields, udop::View<float, 3> next, float omega, himeno::Box box,
                Tiles tiles, double* block_sums) {
    const unsigned column = threadIdx.x % tiles.row_threads;
    const unsigned row = threadIdx.x / tiles.row_threads;
    double squares = 0;
#pragma unroll 1
    for (unsigned tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        const long k =
            tiles.first_column + (tile % tiles.across * tiles.row_threads + column) * Memory::width;
        const long j =
            box.j_begin + tile / tiles.across % tiles.down * (relax_threads / tiles.row_threads) + row;
        const long i = box.i_begin + tile / tiles.across / tiles.down;
        if (k + Memory::width <= box.k_begin || k >= box.k_end || j >= box.j_end) continue;
        const Memory memory(box.k_begin - k, box.k_end - k);
        squares += memory.sum_of_squares(himeno::Cursor(fields, next, i, j, k).relax(memory, omega, 0));
    }
    const double sum = block_sum<relax_threads>(squares);
    if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

__global__ void __launch_bounds__(adding_threads) add_up(const double* block_sums, int count, double* gosa) {
    double mine = 0;
#pragma unroll 16
    for (int n = threadIdx.x; n < count; n += adding_threads) mine += block_sums[n];
    const double sum = block_sum<adding_threads>(mine);
    if (threadIdx.x == 0) *gosa += sum;
}

template <class Memory>
void sweep(const himeno::Fields<const float>& fields, const udop::View<float, 3>& next, float omega,
           const himeno::Box& box, double* block_sums, double* gosa, cudaStream_t stream) {
    const Tiles tiles = cover(box, Memory::width);
    const int blocks = std::min<long>(tiles.count, max_blocks);
    relax_tiles<Memory><<<blocks, relax_threads, 0, stream>>>(fields, next, omega, box, tiles, block_sums);
    add_up<<<1, adding_threads, 0, stream>>>(block_sums, blocks, gosa);
}

template <class T, int Rank>
bool has_aligned_rows(const udop::View<T, Rank>& view) {
    return reinterpret_cast<std::uintptr_t>(view.origin) % sizeof(float4) == 0 &&
           std::all_of(view.stride, view.stride + Rank - 1, [](long stride) { return stride % 4 == 0; });
}

template <class... Views>
bool have_aligned_rows(const Views&... views) {
    return (has_aligned_rows(views) && ...);
}

}  // namespace

/// KERNEL jacobi_cuda
/// > HimenoJacobi
/// @cuda
/// REQUIRE I >= 32 && J >= 32 && K >= 64
/// SETUP jacobi_cuda_setup
/// FINISH jacobi_cuda_finish
void jacobi_cuda(udop::View<const float, 3> p, udop::View<const float, 4> a, udop::View<const float, 4> b,
                 udop::View<const float, 4> c, udop::View<const float, 3> bnd, udop::View<const float, 3> wrk,
                 udop::View<float, 3> next, double* gosa, float omega, long I_begin, long I_end, long J_begin,
                 long J_end, long K_begin, long K_end, void* state, cudaStream_t stream) {
    const himeno::Fields<const float> fields{p, a, b, c, bnd, wrk};
    const himeno::Box box{I_begin, I_end, J_begin, J_end, K_begin, K_end};
    const auto launch =
        have_aligned_rows(p, a, b, c, bnd, wrk, next) ? sweep<himeno::FourPoints> : sweep<himeno::OnePoint>;
    launch(fields, next, omega, box, static_cast<double*>(state), gosa, stream);
}

int jacobi_cuda_setup(void** state) {
    return cudaMalloc(state, max_blocks * sizeof(double)) == cudaSuccess ? 0 : -1;
}

int jacobi_cuda_finish(void* state) { return cudaFree(state) == cudaSuccess ? 0 : -1; }
