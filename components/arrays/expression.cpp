/// UDOP Expression
/// Computes a formula, such as a*x + sin(y), at each point. Each name in it is an input, unless the node or
/// the graph has a parameter of that name. An input is a scalar or has the output's shape.
/// CATEGORY Arrays
/// TYPE Real = float|double
/// - Real[shape...] out
/// PARAM formula formula = "x"
/// SPLIT shape

namespace components {

/// KERNEL expression_cpu
/// > Expression
/// @cpu
/// FLAGS -fno-math-errno -fno-trapping-math
template <class Real>
void expression_cpu(auto formula, udop::Array<Real> out, udop::Region shape_box) {
    const long width = shape_box.width();
    for (long number = 0; number < shape_box.rows(); number++) {
        const udop::Index first = shape_box.row(number);
        const auto values = formula.row(first);
        Real* results = &out[first];
#pragma omp simd
        for (long x = 0; x < width; x++) results[x] = values[x];
    }
}

}  // namespace components
