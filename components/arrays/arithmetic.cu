#include "arithmetic.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL add_cuda
/// > Add
/// @cuda
template <class T>
void add_cuda(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box,
              cudaStream_t stream) {
    for_each(stream, shape_box, Binary<Add, T>{a, b, out});
}

/// KERNEL subtract_cuda
/// > Subtract
/// @cuda
template <class T>
void subtract_cuda(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box,
                   cudaStream_t stream) {
    for_each(stream, shape_box, Binary<Subtract, T>{a, b, out});
}

/// KERNEL multiply_cuda
/// > Multiply
/// @cuda
template <class T>
void multiply_cuda(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box,
                   cudaStream_t stream) {
    for_each(stream, shape_box, Binary<Multiply, T>{a, b, out});
}

/// KERNEL divide_cuda
/// > Divide
/// @cuda
template <class T>
void divide_cuda(udop::Array<const T> a, udop::Array<const T> b, udop::Array<T> out, udop::Region shape_box,
                 cudaStream_t stream) {
    for_each(stream, shape_box, Binary<Divide, T>{a, b, out});
}

/// KERNEL scale_cuda
/// > Scale
/// @cuda
template <class T>
void scale_cuda(udop::Array<const T> in, udop::Array<T> out, double factor, double offset,
                udop::Region shape_box, cudaStream_t stream) {
    for_each(stream, shape_box, Scale<T>{in, out, factor, offset});
}

/// KERNEL convert_cuda
/// > Convert
/// @cuda
template <class S, class T>
void convert_cuda(udop::Array<const S> in, udop::Array<T> out, udop::Region shape_box, cudaStream_t stream) {
    for_each(stream, shape_box, Convert<S, T>{in, out});
}

}  // namespace components
