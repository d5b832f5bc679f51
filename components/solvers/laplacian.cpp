#include "laplacian.hpp"

#include "sweep.hpp"

namespace components {

/// KERNEL laplacian_cpu
/// > Laplacian
/// @cpu
template <class T>
void laplacian_cpu(udop::Array<const T> in, udop::Array<T> out, double spacing, udop::Region shape_box) {
    const auto scale = static_cast<T>(1 / squared_spacing(spacing));
    with_rank(in.rank, [&](auto rank) { sweep(shape_box, Laplacian<rank(), T>{in, out, scale}); });
}

/// KERNEL residual_cpu
/// > Residual
/// @cpu
template <class T>
void residual_cpu(udop::Array<const T> in, udop::Array<const T> rhs, udop::Array<T> out, double* largest,
                  double spacing, udop::Region shape_box) {
    const auto scale = static_cast<T>(1 / squared_spacing(spacing));
    with_rank(in.rank, [&](auto rank) {
        sweep(shape_box, Residual<rank(), T>{in, rhs, out, scale}, LargestInto<T>{largest});
    });
}

}  // namespace components
