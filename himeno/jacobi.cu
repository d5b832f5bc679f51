// The sweep is bound by memory bandwidth. Each block relaxes tiles of a plane.
#include <algorithm>

#include "gpu_memory.cuh"
#include "gpu_sum.cuh"
#include "stencil.hpp"

namespace {

using himeno::warp;

constexpr int relax_threads = 256;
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
    const double sum = himeno::block_sum<relax_threads>(squares);
    if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

template <class Memory>
void sweep(const himeno::Fields<const float>& fields, const udop::View<float, 3>& next, float omega,
           const himeno::Box& box, double* block_sums, double* gosa, cudaStream_t stream) {
    const Tiles tiles = cover(box, Memory::width);
    const int blocks = std::min<long>(tiles.count, max_blocks);
    relax_tiles<Memory><<<blocks, relax_threads, 0, stream>>>(fields, next, omega, box, tiles, block_sums);
    himeno::add_up<<<1, himeno::adding_threads, 0, stream>>>(block_sums, blocks, gosa);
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
        himeno::have_aligned_rows(fields, next) ? sweep<himeno::FourPoints> : sweep<himeno::OnePoint>;
    launch(fields, next, omega, box, static_cast<double*>(state), gosa, stream);
}

int jacobi_cuda_setup(void** state) {
    return cudaMalloc(state, max_blocks * sizeof(double)) == cudaSuccess ? 0 : -1;
}

int jacobi_cuda_finish(void* state) { return cudaFree(state) == cudaSuccess ? 0 : -1; }
