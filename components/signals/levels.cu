#include "../support/loops.cuh"
#include "levels.hpp"

namespace components {

/// KERNEL magnitude_cuda
/// > Magnitude
/// @cuda
template <class T, class R>
void magnitude_cuda(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box,
                    cudaStream_t stream) {
    for_each(stream, shape_box, LevelFormula<Magnitude, T>{Magnitude{}, in, out});
}

/// KERNEL power_cuda
/// > Power
/// @cuda
template <class T, class R>
void power_cuda(udop::Array<const T> in, udop::Array<R> out, udop::Region shape_box, cudaStream_t stream) {
    for_each(stream, shape_box, LevelFormula<Power, T>{Power{}, in, out});
}

/// KERNEL decibels_cuda
/// > Decibels
/// @cuda
template <class T>
void decibels_cuda(udop::Array<const T> in, double reference, udop::Array<T> out, bool amplitude,
                   double floor, udop::Region shape_box, cudaStream_t stream) {
    for_each(stream, shape_box, LevelFormula<Decibels, T>{Decibels(reference, amplitude, floor), in, out});
}

}  // namespace components
