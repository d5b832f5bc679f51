// The sweep is bound by memory bandwidth. Each block relaxes tiles of a plane, and leaves its share of the
// residual in a slot of its own. One more block adds up the slots, so every run has the same bits.
#include <algorithm>

#include "stencil.hpp"

namespace {

constexpr int warp = 32;
constexpr int tile_columns = 128;
constexpr int tile_rows = 8;
constexpr int rows_at_once = 2;
constexpr int relax_threads = tile_columns * rows_at_once;
constexpr int adding_threads = 1024;
constexpr long max_blocks = 1 << 18;

struct Memory {
    __device__ float near(const float* at) const { return __ldg(at); }
    // A streaming load leaves the cache to the pressure.
    __device__ float once(const float* at) const { return __ldcs(at); }
    __device__ void store(float* at, float value) const { *at = value; }
};

struct Tiles {
    long first_column;  // A multiple of the warp's size, so that a warp reads whole cache lines.
    long across, down, count;
};

Tiles cover(const himeno::Box& box) {
    const long first_column = box.k_begin / warp * warp;
    const long across = (box.k_end - first_column + tile_columns - 1) / tile_columns;
    const long down = (box.j_end - box.j_begin + tile_rows - 1) / tile_rows;
    return {first_column, across, down, across * down * (box.i_end - box.i_begin)};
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

// Three blocks to a multiprocessor leave a thread the registers to issue all its loads before it waits.
__global__ void __launch_bounds__(relax_threads, 3)
    relax_tiles(himeno::Fields<const float> fields, udop::View<float, 3> next, float omega, himeno::Box box,
                Tiles tiles, double* block_sums) {
    double squares = 0;
    for (long tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        const long k = tiles.first_column + tile % tiles.across * tile_columns + threadIdx.x % tile_columns;
        const long top = box.j_begin + tile / tiles.across % tiles.down * tile_rows;
        const long i = box.i_begin + tile / tiles.across / tiles.down;
        if (k < box.k_begin || k >= box.k_end) continue;
        const int first_row = threadIdx.x / tile_columns;
        const int rows = min(box.j_end - top, long{tile_rows});
        himeno::Cursor cursor(fields, next, i, top + first_row, k);
#pragma unroll 1
        for (int row = first_row; row < rows; row += rows_at_once) {
            const float residual = cursor.relax(Memory{}, omega, 0);
            squares += residual * residual;
            cursor.move_down(rows_at_once);
        }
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
    const himeno::Box box{I_begin, I_end, J_begin, J_end, K_begin, K_end};
    const Tiles tiles = cover(box);
    const int blocks = std::min(tiles.count, max_blocks);
    auto* block_sums = static_cast<double*>(state);
    relax_tiles<<<blocks, relax_threads, 0, stream>>>({p, a, b, c, bnd, wrk}, next, omega, box, tiles,
                                                      block_sums);
    add_up<<<1, adding_threads, 0, stream>>>(block_sums, blocks, gosa);
}

int jacobi_cuda_setup(void** state) {
    return cudaMalloc(state, max_blocks * sizeof(double)) == cudaSuccess ? 0 : -1;
}

int jacobi_cuda_finish(void* state) { return cudaFree(state) == cudaSuccess ? 0 : -1; }
