#include "parts.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL slice_cpu
/// > Slice
/// @cpu
template <class T>
void slice_cpu(udop::Array<const T> in, udop::Array<T> out, long start, long step) {
    for_each(whole(out), Copy<T>{sliced(in, start, step), out});
}

/// KERNEL crop_cpu
/// > Crop
/// @cpu
template <class T>
void crop_cpu(udop::Array<const T> in, udop::Array<T> out, long top, long left, long height, long width) {
    for_each(whole(out), Copy<T>{cropped(in, top, left, height, width), out});
}

/// KERNEL pick_cpu
/// > Pick
/// @cpu
template <class T>
void pick_cpu(udop::Array<const T> in, udop::Array<T> out, long index) {
    for_each(whole(out), Copy<T>{picked(in, index), out});
}

}  // namespace components
