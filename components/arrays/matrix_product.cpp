// The kernel for machines without OpenBLAS. The order of each element's sum does not depend on the box.
#include "matrix_product.hpp"

#include "../support/loops.hpp"

namespace components {

// Adds `Count` rows of b, each times its factor, to a row of the result.
template <int Count, class T>
void add_rows(const T* factors, const T* b, long b_stride, T* out, long columns) {
    T held[Count];
    for (int k = 0; k < Count; k++) held[k] = factors[k];
#pragma omp simd
    for (long x = 0; x < columns; x++) {
        T sum = out[x];
        for (int k = 0; k < Count; k++) sum = plus(sum, times(held[k], b[k * b_stride + x]));
        out[x] = sum;
    }
}

template <class T>
void multiply_rows(const Product<T>& product, long begin, long end) {
    // A block of b stays in the cache while all the rows pass over it.
    constexpr long block_depth = 64;
    constexpr long block_width = 4096 / sizeof(T);
    constexpr int at_once = 8;
    const auto& [a, b, out, rows, depth, columns] = product;
    for (long left = 0; left < columns; left += block_width) {
        const long width = lesser(block_width, columns - left);
        for (long y = begin; y < end; y++)
            for (long x = 0; x < width; x++) out.row(y)[left + x] = T(0);
        for (long top = 0; top < depth; top += block_depth) {
            const long bottom = lesser(top + block_depth, depth);
            for (long y = begin; y < end; y++) {
                long k = top;
                for (; k + at_once <= bottom; k += at_once)
                    add_rows<at_once>(a.row(y) + k, b.row(k) + left, b.stride, out.row(y) + left, width);
                for (; k < bottom; k++)
                    add_rows<1>(a.row(y) + k, b.row(k) + left, b.stride, out.row(y) + left, width);
            }
        }
    }
}

// A single column gives the loops above nothing to vectorise, so each element is a sum along a row of a.
template <class T>
void multiply_column(const Product<T>& product, long begin, long end) {
    for (long y = begin; y < end; y++) {
        const auto term = [a = product.a.row(y), b = product.b](const Index&, long k) {
            return times(a[k], *b.row(k));
        };
        Accumulate<SumInto<T>> sum;
        sum(term, {}, 0, product.depth);
        *product.out.row(y) = sum.total();
    }
}

/// KERNEL matrix_product_cpu
/// > MatrixProduct
/// @cpu
template <class T>
void matrix_product_cpu(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, long M_begin,
                        long M_end) {
    for_each_product(a, b, out, [&](const Product<T>& product) {
        if (product.columns == 1)
            multiply_column(product, M_begin, M_end);
        else
            multiply_rows(product, M_begin, M_end);
    });
}

}  // namespace components
