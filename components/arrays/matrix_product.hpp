#pragma once

#include <climits>
#include <stdexcept>

#include "../support/point_formula.hpp"

namespace components {

/// UDOP MatrixProduct
/// The product of the matrix a with the matrix or vector b. Workers share the rows of a, and each needs all of b.
/// TYPE T = float|double|complex64|complex128
/// + T[M][K] a
/// + T[K][shape...] b
/// - T[M][shape...] out
/// SPLIT M
/// CATEGORY Arrays

template <class T>
struct Matrix {
    T* origin;
    long stride;

    [[nodiscard]] UDOP_HOST_DEVICE T* row(long index) const { return origin + index * stride; }
    [[nodiscard]] Matrix from_row(long index) const { return {row(index), stride}; }
};

// out = a b, where a has `rows` by `depth` elements and b has `depth` by `columns`.
template <class T>
struct Product {
    Matrix<const T> a, b;
    Matrix<T> out;
    long rows, depth, columns;
};

// Calls `multiply(product)` for each matrix in b, which is one unless b has more than two axes.
template <class T, class Multiply>
void for_each_product(const Array<const T>& a, const Array<const T>& b, const Array<T>& out,
                      Multiply multiply) {
    const Array<const T> b_rows = plane(b, 0);
    const Array<T> out_rows = plane(out, 0);
    const Region box = whole(out_rows);
    for (long number = 0; number < box.rows() && box.width() > 0; number++) {
        const Index first = box.row(number);
        multiply(Product<T>{{a.origin, a.stride[0]},
                            {row(b_rows, first), b.stride[0]},
                            {row(out_rows, first), out.stride[0]},
                            a.extent[0],
                            a.extent[1],
                            box.width()});
    }
}

// A BLAS rounds a row by its place in the call. So that a split changes no bits, the calls are always for the same
// panels of rows, and a worker that has part of a panel pads it. Panels start where the shares of 2, 4, 8, …
// workers do, so those need no padding.
//
// Calls `visit(top, bottom)` for each panel that meets the rows from `begin` to `end`.
template <class Visitor>
void for_each_panel(long rows, long tallest, long begin, long end, Visitor visit) {
    long panels = 1;
    while (panels * tallest < rows) panels *= 2;
    for (long panel = begin * panels / rows; panel * rows / panels < end; panel++)
        if (const long bottom = (panel + 1) * rows / panels; bottom > begin)
            visit(panel * rows / panels, bottom);
}

// An extent or a stride as a BLAS takes it.
inline int blas_integer(long value) {
    if (value > INT_MAX)
        throw std::length_error("a matrix is too wide for BLAS; pin the kernel matrix_product_cpu");
    return static_cast<int>(value);
}

}  // namespace components
