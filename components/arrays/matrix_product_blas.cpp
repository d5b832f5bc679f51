#include <cblas.h>

#include <cstring>
#include <vector>

#include "matrix_product.hpp"

namespace components {

template <class T>
void gemm(const Product<T>& product) {
    const auto call = [&](auto routine, auto one, auto zero) {
        const auto stride = [](const auto& matrix) { return blas_integer(greater(matrix.stride, 1L)); };
        const auto& [a, b, out, rows, depth, columns] = product;
        routine(CblasRowMajor, CblasNoTrans, CblasNoTrans, blas_integer(rows), blas_integer(columns),
                blas_integer(depth), one, a.origin, stride(a), b.origin, stride(b), zero, out.origin,
                stride(out));
    };
    const T one = 1;
    const T zero = 0;
    if constexpr (is_complex<T>)
        call(std::is_same_v<Part<T>, float> ? cblas_cgemm : cblas_zgemm, &one, &zero);
    else if constexpr (std::is_same_v<T, float>)
        call(cblas_sgemm, one, zero);
    else
        call(cblas_dgemm, one, zero);
}

template <class T>
void copy_rows(Matrix<const T> from, Matrix<T> to, long rows, long columns) {
    for (long y = 0; y < rows && columns > 0; y++) std::memcpy(to.row(y), from.row(y), columns * sizeof(T));
}

template <class T>
class BlasPanels {
public:
    void multiply(const Product<T>& all, long begin, long end) {
        constexpr long tallest = 256;
        for_each_panel(all.rows, tallest, begin, end, [&](long top, long bottom) {
            if (begin <= top && bottom <= end)
                gemm<T>({all.a.from_row(top), all.b, all.out.from_row(top), bottom - top, all.depth,
                         all.columns});
            else
                multiply_padded(all, top, bottom, greater(begin, top), lesser(end, bottom));
        });
    }

private:
    void multiply_padded(const Product<T>& all, long top, long bottom, long begin, long end) {
        a_.resize((bottom - top) * all.depth);
        out_.resize((bottom - top) * all.columns);
        const Matrix<T> a{a_.data(), all.depth};
        const Matrix<T> out{out_.data(), all.columns};
        copy_rows(all.a.from_row(begin), a.from_row(begin - top), end - begin, all.depth);
        gemm<T>({{a.origin, a.stride}, all.b, out, bottom - top, all.depth, all.columns});
        copy_rows({out.row(begin - top), out.stride}, all.out.from_row(begin), end - begin, all.columns);
    }

    std::vector<T> a_, out_;
};

template <class T>
void open_blas(BlasPanels<T>** state) {
    openblas_set_num_threads(1);  // The plan hands out the cores.
    *state = new BlasPanels<T>;
}

template <class T>
void close_blas(BlasPanels<T>* state) {
    delete state;
}

/// KERNEL matrix_product_blas
/// > MatrixProduct
/// @cpu
/// SETUP open_blas
/// FINISH close_blas
/// LINK openblas
template <class T>
void matrix_product_blas(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, long M_begin,
                         long M_end, BlasPanels<T>* state) {
    for_each_product(a, b, out, [&](const Product<T>& product) { state->multiply(product, M_begin, M_end); });
}

}  // namespace components
