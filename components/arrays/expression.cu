#include "../support/launch.cuh"

namespace components {

template <class Formula, class Real>
struct FormulaAtPoint {
    Formula formula;
    udop::Array<Real> out;
    udop::Region box;

    __device__ void operator()(long row, long x) const {
        const udop::Index first = box.row(row);
        (&out[first])[x] = formula.row(first)[x];
    }
};

/// KERNEL expression_cuda
/// > Expression
/// @cuda
template <class Real, class Formula>
void expression_cuda(Formula formula, udop::Array<Real> out, udop::Region shape_box, cudaStream_t stream) {
    launch_points(stream, 0, shape_box.rows(), 0, shape_box.width(),
                  FormulaAtPoint<Formula, Real>{formula, out, shape_box});
}

}  // namespace components
