// Runs a point formula over a box on the GPU. Nothing here waits for the device.
#pragma once

#include <algorithm>

#include "grid.hpp"

namespace gpu {

constexpr int block_width = 32;
constexpr int block_height = 8;
constexpr int threads = block_width * block_height;
constexpr long max_blocks_per_axis = 32;

inline dim3 blocks_for(Box box) {
    const auto cover = [](long points, long step) {
        return std::min((points + step - 1) / step, long{max_blocks_per_axis});
    };
    return dim3(cover(box.x_end - box.x_begin, block_width), cover(box.y_end - box.y_begin, block_height));
}

template <class Visitor>
__device__ void visit_own_points(Box box, Visitor visit) {
    const long top = box.y_begin + blockIdx.y * block_height + threadIdx.x / block_width;
    const long left = box.x_begin + blockIdx.x * block_width + threadIdx.x % block_width;
    for (long y = top; y < box.y_end; y += gridDim.y * block_height)
        for (long x = left; x < box.x_end; x += gridDim.x * block_width) visit(y, x);
}

// The threads' values are combined along a fixed tree, so every run has the same bits.
template <class Reduction>
__device__ double over_block(double value) {
    __shared__ double values[threads];
    values[threadIdx.x] = value;
    __syncthreads();
    for (int half = threads / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            values[threadIdx.x] = Reduction::combine(values[threadIdx.x], values[threadIdx.x + half]);
        __syncthreads();
    }
    return values[0];
}

template <class Formula>
__global__ void apply(Box box, Formula formula) {
    visit_own_points(box, formula);
}

template <class Reduction, class Formula>
__global__ void reduce_points(Box box, Formula formula, double* partials) {
    double value = Reduction::identity();
    visit_own_points(box, [&](long y, long x) { value = Reduction::combine(value, formula(y, x)); });
    value = over_block<Reduction>(value);
    if (threadIdx.x == 0) partials[blockIdx.y * gridDim.x + blockIdx.x] = value;
}

template <class Reduction>
__global__ void reduce_partials(const double* partials, int count, double* total) {
    double value = Reduction::identity();
    for (int n = threadIdx.x; n < count; n += threads) value = Reduction::combine(value, partials[n]);
    value = over_block<Reduction>(value);
    if (threadIdx.x == 0) *total = Reduction::combine(*total, value);
}

}  // namespace gpu

template <class Formula>
void for_each(Box box, Formula formula, cudaStream_t stream) {
    gpu::apply<<<gpu::blocks_for(box), gpu::threads, 0, stream>>>(box, formula);
}

// Combines the formula's values into *total. Each block leaves its own in a slot of `partials`.
template <class Reduction, class Formula>
void reduce(Box box, Formula formula, double* total, double* partials, cudaStream_t stream) {
    const dim3 blocks = gpu::blocks_for(box);
    gpu::reduce_points<Reduction><<<blocks, gpu::threads, 0, stream>>>(box, formula, partials);
    gpu::reduce_partials<Reduction><<<1, gpu::threads, 0, stream>>>(partials, blocks.x * blocks.y, total);
}

// SETUP and FINISH for a kernel that reduces: each worker has slots of its own.
inline int allocate_partials(double** state) {
    constexpr long slots = gpu::max_blocks_per_axis * gpu::max_blocks_per_axis;
    return cudaMalloc(state, slots * sizeof(double)) == cudaSuccess ? 0 : -1;
}

inline int free_partials(double* state) { return cudaFree(state) == cudaSuccess ? 0 : -1; }
