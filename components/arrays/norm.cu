#include "norm.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL norm_cuda
/// > Norm
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T>
void norm_cuda(udop::Array<const T> in, double* out, const char* kind, Partials* state, cudaStream_t stream) {
    with_norm(in, out, kind, [&](const auto& terms, const auto& reduction) {
        reduce(stream, *state, whole(in), terms, reduction);
    });
}

}  // namespace components
