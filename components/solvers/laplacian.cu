#include "laplacian.hpp"

#include "sweep.cuh"

namespace components {

/// KERNEL laplacian_cuda
/// > Laplacian
/// @cuda
template <class T>
void laplacian_cuda(udop::Array<const T> in, udop::Array<T> out, double spacing, udop::Region shape_box,
                    cudaStream_t stream) {
    const auto scale = static_cast<T>(1 / squared_spacing(spacing));
    with_rank(in.rank, [&](auto rank) { sweep(stream, shape_box, Laplacian<rank(), T>{in, out, scale}); });
}

/// KERNEL residual_cuda
/// > Residual
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T>
void residual_cuda(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* largest,
                   double spacing, udop::Region shape_box, Partials* state, cudaStream_t stream) {
    const auto scale = static_cast<T>(1 / squared_spacing(spacing));
    with_rank(in.rank, [&](auto rank) {
        sweep(stream, *state, shape_box, Residual<rank(), T>{in, rhs, out, scale}, LargestInto<T>{largest});
    });
}

}  // namespace components
