#include "parts.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL slice_cuda
/// > Slice
/// @cuda
template <class T>
void slice_cuda(udop::Array<const T> in, udop::Array<T> out, long start, long step, cudaStream_t stream) {
    for_each(stream, whole(out), Copy<T>{sliced(in, start, step), out});
}

/// KERNEL crop_cuda
/// > Crop
/// @cuda
template <class T>
void crop_cuda(udop::Array<const T> in, udop::Array<T> out, long top, long left, long height, long width,
               cudaStream_t stream) {
    for_each(stream, whole(out), Copy<T>{cropped(in, top, left, height, width), out});
}

/// KERNEL pick_cuda
/// > Pick
/// @cuda
template <class T>
void pick_cuda(udop::Array<const T> in, udop::Array<T> out, long index, cudaStream_t stream) {
    for_each(stream, whole(out), Copy<T>{picked(in, index), out});
}

}  // namespace components
