#include <algorithm>

#include "fields.hpp"

namespace {

__global__ void initialise_rows(himeno::Fields<float> fields, himeno::Box box, int seed) {
    for (long i = box.i_begin + blockIdx.y; i < box.i_end; i += gridDim.y)
        for (long j = box.j_begin + blockIdx.x; j < box.j_end; j += gridDim.x)
            for (long k = box.k_begin + threadIdx.x; k < box.k_end; k += blockDim.x)
                himeno::initialise(fields, i, j, k, seed);
}

}  // namespace

/// KERNEL source_cuda
/// > HimenoSource
/// @cuda
void source_cuda(udop::View<float, 3> p, udop::View<float, 4> a, udop::View<float, 4> b,
                 udop::View<float, 4> c, udop::View<float, 3> bnd, udop::View<float, 3> wrk, int seed,
                 long I_begin, long I_end, long J_begin, long J_end, long K_begin, long K_end,
                 cudaStream_t stream) {
    const dim3 blocks(std::min(J_end - J_begin, 1024L), std::min(I_end - I_begin, 1024L));
    initialise_rows<<<blocks, 128, 0, stream>>>({p, a, b, c, bnd, wrk},
                                                {I_begin, I_end, J_begin, J_end, K_begin, K_end}, seed);
}
