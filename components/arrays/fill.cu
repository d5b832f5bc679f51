#include "fill.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL fill_cuda
/// > Fill
/// @cuda
template <class T>
void fill_cuda(udop::Array<T> out, double value, udop::Region shape_box, cudaStream_t stream) {
    for_each(stream, shape_box, Fill<T>{out, convert<T>(value)});
}

}  // namespace components
