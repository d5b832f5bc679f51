#include "totals.hpp"

#include "../support/loops.cuh"

namespace components {

/// KERNEL sum_cuda
/// > Sum
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T, class R>
void sum_cuda(udop::Array<const T> in, R* out, udop::Region shape_box, Partials* state, cudaStream_t stream) {
    reduce(stream, *state, shape_box, Elements<T, R>{in}, SumInto<R>{out});
}

/// KERNEL min_cuda
/// > Min
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T>
void min_cuda(udop::Array<const T> in, T* out, udop::Region shape_box, Partials* state, cudaStream_t stream) {
    reduce(stream, *state, shape_box, Elements<T>{in}, MinInto<T>{out});
}

/// KERNEL max_cuda
/// > Max
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T>
void max_cuda(udop::Array<const T> in, T* out, udop::Region shape_box, Partials* state, cudaStream_t stream) {
    reduce(stream, *state, shape_box, Elements<T>{in}, MaxInto<T>{out});
}

/// KERNEL dot_cuda
/// > Dot
/// @cuda
/// SETUP make_partials
/// FINISH free_partials
template <class T, class R>
void dot_cuda(udop::Array<const T> a, udop::Array<const T> b, R* out, udop::Region shape_box, Partials* state,
              cudaStream_t stream) {
    reduce(stream, *state, shape_box, Products<T, R>{a, b}, SumInto<R>{out});
}

}  // namespace components
