#include "../support/launch.cuh"
#include "transpose.hpp"

namespace components {

constexpr int tile_side = 32;
constexpr int tile_rows_at_once = 8;

__host__ __device__ inline long tiles_over(long points) { return (points + tile_side - 1) / tile_side; }

// A tile passes through shared memory, so that a warp both reads and writes neighbouring elements.
template <class T>
__global__ void transpose_tiles(Transposition<T> matrices, Region box, long n_begin, long n_end) {
    constexpr int pitch = tile_side + 1;  // Puts a column's elements into different banks.
    __shared__ alignas(T) char room[tile_side * pitch * sizeof(T)];
    T* const tile = reinterpret_cast<T*>(room);
    const long width = box.width();
    const long across = tiles_over(n_end - n_begin);
    const long down = tiles_over(width);
    const int lane = threadIdx.x;
    for (long number = blockIdx.x; number < box.rows() * down * across; number += gridDim.x) {
        const Index first = box.row(number / (down * across));
        const long x = number / across % down * tile_side;
        const long n = n_begin + number % across * tile_side;
        for (int i = threadIdx.y; i < tile_side; i += tile_rows_at_once)
            if (x + i < width && n + lane < n_end)
                tile[i * pitch + lane] = matrices.from(first, x + i, n + lane);
        __syncthreads();
        for (int j = threadIdx.y; j < tile_side; j += tile_rows_at_once)
            if (x + lane < width && n + j < n_end)
                matrices.to(first, x + lane, n + j) = tile[lane * pitch + j];
        __syncthreads();
    }
}

/// KERNEL transpose_cuda
/// > Transpose
/// @cuda
template <class T>
void transpose_cuda(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N_begin,
                    long N_end, cudaStream_t stream) {
    constexpr long most_blocks = 1 << 20;
    const long tiles = shape_box.rows() * tiles_over(shape_box.width()) * tiles_over(N_end - N_begin);
    const dim3 threads(tile_side, tile_rows_at_once);
    transpose_tiles<<<std::clamp(tiles, 1L, most_blocks), threads, 0, stream>>>(Transposition<T>(in, out),
                                                                                shape_box, N_begin, N_end);
}

}  // namespace components
