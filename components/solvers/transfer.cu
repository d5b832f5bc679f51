#include "transfer.hpp"

#include "sweep.cuh"

namespace components {

/// KERNEL restrict_cuda
/// > Restrict
/// @cuda
/// SHAPE restrict_shape
template <class T>
void restrict_cuda(udop::Array<const T> in, udop::Array<T> out, udop::Array<T> guess, long height_begin,
                   long height_end, long width_begin, long width_end, cudaStream_t stream) {
    const Region box{2, {height_begin, width_begin}, {height_end, width_end}};
    sweep(stream, box, Restriction<2, T>(in, out, guess));
}

/// KERNEL restrict_3d_cuda
/// > Restrict3d
/// @cuda
/// SHAPE restrict_3d_shape
template <class T>
void restrict_3d_cuda(udop::Array<const T> in, udop::Array<T> out, udop::Array<T> guess, long depth_begin,
                      long depth_end, long height_begin, long height_end, long width_begin, long width_end,
                      cudaStream_t stream) {
    const Region box{3, {depth_begin, height_begin, width_begin}, {depth_end, height_end, width_end}};
    sweep(stream, box, Restriction<3, T>(in, out, guess));
}

/// KERNEL prolong_cuda
/// > Prolong
/// @cuda
template <class T>
void prolong_cuda(udop::Array<const T> in, udop::Array<const T> fine, udop::Array<T> out, long H_begin,
                  long H_end, long W_begin, long W_end, cudaStream_t stream) {
    const Region box{2, {H_begin, W_begin}, {H_end, W_end}};
    for_each(stream, box, Prolongation<2, T>(in, fine, out));
}

/// KERNEL prolong_3d_cuda
/// > Prolong3d
/// @cuda
template <class T>
void prolong_3d_cuda(udop::Array<const T> in, udop::Array<const T> fine, udop::Array<T> out, long D_begin,
                     long D_end, long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    const Region box{3, {D_begin, H_begin, W_begin}, {D_end, H_end, W_end}};
    for_each(stream, box, Prolongation<3, T>(in, fine, out));
}

}  // namespace components
