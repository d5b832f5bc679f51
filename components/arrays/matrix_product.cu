#include <cublas_v2.h>

#include "../support/launch.cuh"
#include "matrix_product.hpp"

namespace components {

inline void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

// cuBLAS is column-major, where the same memory holds the transposes: outᵀ = bᵀ aᵀ.
template <class T>
void gemm(cublasHandle_t handle, const T* a, const T* b, T* out, int rows, int depth, int columns) {
    constexpr bool is_single = std::is_same_v<Part<T>, float>;
    constexpr cudaDataType_t type =
        is_complex<T> ? (is_single ? CUDA_C_32F : CUDA_C_64F) : (is_single ? CUDA_R_32F : CUDA_R_64F);
    const T one(1);
    const T zero(0);
    check(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one, b, type, columns, a,
                       type, depth, &zero, out, type, columns,
                       is_single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
}

template <class T>
void copy_rows(cudaStream_t stream, Matrix<const T> from, Matrix<T> to, long rows, long columns) {
    launch_points(stream, 0, rows, 0, columns,
                  [=] __device__(long y, long x) { to.row(y)[x] = from.row(y)[x]; });
}

// cuBLAS picks its method by the matrices' strides and alignment, which depend on the plan. So it gets dense copies.
template <class T>
class CublasPanels {
public:
    CublasPanels() { check(cublasCreate(&handle_)); }
    ~CublasPanels() { cublasDestroy(handle_); }

    void multiply(cudaStream_t stream, const Product<T>& all, long begin, long end) {
        constexpr long tallest = 4096;
        const long depth = all.depth;
        const long columns = all.columns;
        check(cublasSetStream(handle_, stream));
        const Matrix<T> a{a_.reserve(lesser(all.rows, tallest) * depth), depth};
        const Matrix<T> b{b_.reserve(depth * columns), columns};
        const Matrix<T> out{out_.reserve(lesser(all.rows, tallest) * columns), columns};
        copy_rows(stream, all.b, b, depth, columns);
        for_each_panel(all.rows, tallest, begin, end, [&](long top, long bottom) {
            const long first = greater(begin, top);
            const long count = lesser(end, bottom) - first;
            if (depth == 0) {
                check(cudaMemsetAsync(out.origin, 0, (bottom - top) * columns * sizeof(T), stream));
            } else {
                if (count < bottom - top)
                    check(cudaMemsetAsync(a.origin, 0, (bottom - top) * depth * sizeof(T), stream));
                copy_rows(stream, all.a.from_row(first), a.from_row(first - top), count, depth);
                gemm(handle_, a.origin, b.origin, out.origin, blas_integer(bottom - top), blas_integer(depth),
                     blas_integer(columns));
            }
            copy_rows(stream, {out.row(first - top), columns}, all.out.from_row(first), count, columns);
        });
    }

private:
    cublasHandle_t handle_ = nullptr;
    DeviceBuffer<T> a_, b_, out_;
};

template <class T>
void open_cublas(CublasPanels<T>** state) {
    *state = new CublasPanels<T>;
}

template <class T>
void close_cublas(CublasPanels<T>* state) {
    delete state;
}

/// KERNEL matrix_product_cuda
/// > MatrixProduct
/// @cuda
/// SETUP open_cublas
/// FINISH close_cublas
/// LINK -lcublas
template <class T>
void matrix_product_cuda(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, long M_begin,
                         long M_end, CublasPanels<T>* state, cudaStream_t stream) {
    for_each_product(a, b, out,
                     [&](const Product<T>& product) { state->multiply(stream, product, M_begin, M_end); });
}

}  // namespace components
