// Up to three sweeps for one reading of the coefficients, which takes the solver past the bound that memory
// bandwidth sets for single sweeps.
#include <algorithm>
#include <memory>

#include "gpu_sum.cuh"
#include "gpu_wavefront.cuh"

namespace {

using himeno::row_threads;
using himeno::warp;

constexpr int max_sweeps = 3;
// The coefficients of this many rows fill the registers of a multiprocessor, and the shared memory of an H100's.
constexpr int max_rows = 24;
constexpr int max_threads = max_rows * row_threads;

template <class Wavefront>
__global__ void __launch_bounds__(max_threads, 1)
    relax_tiles(const __grid_constant__ himeno::Pass pass, unsigned* steps_begun, double* warp_sums) {
    extern __shared__ __align__(128) float4 shared[];
    himeno::Pace pace(steps_begun);
    double squares = 0;
    const int tiles = pass.tiling.count(), blocks = gridDim.x;
#pragma unroll 1
    for (int done = 0; done + blockIdx.x < tiles; done += blocks)
        Wavefront(pass, pass.tiling[done + blockIdx.x], shared).run(pace, min(blocks, tiles - done), squares);
    const double sum = himeno::warp_sum(squares);
    if (threadIdx.x % warp == 0) warp_sums[(blockIdx.x * blockDim.x + threadIdx.x) / warp] = sum;
}

struct Variant {
    void (*kernel)(himeno::Pass, unsigned*, double*);
    int (*shared_bytes)(int rows);
};

template <int Sweeps, bool Aligned>
constexpr Variant variant_for() {
    using Wavefront = himeno::Wavefront<Sweeps, Aligned>;
    return {relax_tiles<Wavefront>, Wavefront::shared_bytes};
}

// By the number of sweeps, from 1, and by whether rows are aligned.
const Variant variants[max_sweeps][2] = {{variant_for<1, false>(), variant_for<1, true>()},
                                         {variant_for<2, false>(), variant_for<2, true>()},
                                         {variant_for<3, false>(), variant_for<3, true>()}};

struct Card {
    int multiprocessors = 0;
    int shared_bytes = 0;  // The most for one block.
    unsigned* steps_begun = nullptr;
    double* warp_sums = nullptr;

    ~Card() {
        cudaFree(steps_begun);
        cudaFree(warp_sums);
    }

    int rows_for(const Variant& variant) const {
        int rows = max_rows;
        while (variant.shared_bytes(rows) > shared_bytes) rows -= 2;
        return rows;
    }
};

bool prepare(Card& card) {
    int device = 0;
    if (cudaGetDevice(&device) ||
        cudaDeviceGetAttribute(&card.multiprocessors, cudaDevAttrMultiProcessorCount, device) ||
        cudaDeviceGetAttribute(&card.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device))
        return false;
    for (const auto& of_sweeps : variants)
        for (const Variant& variant : of_sweeps)
            if (cudaFuncSetAttribute(variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     card.shared_bytes))
                return false;
    return cudaMalloc(&card.steps_begun, sizeof(unsigned)) == cudaSuccess &&
           cudaMalloc(&card.warp_sums, card.multiprocessors * max_threads / warp * sizeof(double)) ==
               cudaSuccess;
}

}  // namespace

/// KERNEL jacobi_cuda_steps
/// > HimenoJacobi
/// @cuda
/// STEPS 3
/// REQUIRE I >= 32 && J >= 32 && K >= 64
/// SETUP jacobi_cuda_steps_setup
/// FINISH jacobi_cuda_steps_finish
void jacobi_cuda_steps(udop::View<const float, 3> p, udop::View<const float, 4> a,
                       udop::View<const float, 4> b, udop::View<const float, 4> c,
                       udop::View<const float, 3> bnd, udop::View<const float, 3> wrk,
                       udop::View<float, 3> next, double* gosa, float omega, int steps, int I, int J, int K,
                       long I_begin, long I_end, long J_begin, long J_end, long K_begin, long K_end,
                       void* state, cudaStream_t stream) {
    const Card& card = *static_cast<const Card*>(state);
    const himeno::Fields<const float> fields{p, a, b, c, bnd, wrk};
    const Variant& variant = variants[steps - 1][himeno::have_aligned_rows(fields, next)];
    const himeno::Shape shape{I, J, K};
    const himeno::Tiling tiling({I_begin, I_end, J_begin, J_end, K_begin, K_end}, shape, steps,
                                card.rows_for(variant), card.multiprocessors);
    const int blocks = std::min(tiling.count(), card.multiprocessors);
    const int threads = tiling.rows() * row_threads;
    cudaMemsetAsync(card.steps_begun, 0, sizeof(unsigned), stream);
    variant.kernel<<<blocks, threads, variant.shared_bytes(tiling.rows()), stream>>>(
        {p, a, b, c, bnd, wrk, next, shape, omega, tiling}, card.steps_begun, card.warp_sums);
    himeno::add_up<<<1, himeno::adding_threads, 0, stream>>>(card.warp_sums, blocks * threads / warp, gosa);
}

int jacobi_cuda_steps_setup(void** state) {
    auto card = std::make_unique<Card>();
    if (!prepare(*card)) return -1;
    *state = card.release();
    return 0;
}

void jacobi_cuda_steps_finish(void* state) { delete static_cast<Card*>(state); }
