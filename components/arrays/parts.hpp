// Parts of an array. Each is a view of the input, which Copy makes a token of.
#pragma once

#include <stdexcept>
#include <string>

#include "../support/point_formula.hpp"

namespace components {

// The place that a negative index counts from the end, if `length` points from there lie within the axis.
inline long checked_start(const char* name, long index, long length, long extent) {
    const long start = index < 0 ? extent + index : index;
    if (start >= 0 && start <= extent - length) return start;
    throw std::out_of_range(
        std::string(name) + " = " + std::to_string(index) +
        (length == 1 ? " lies" : " puts some of the " + std::to_string(length) + " points") +
        " outside the input's axis of " + std::to_string(extent));
}

/// UDOP Slice
/// A range along the first axis, as in Python's in[start:stop:step]. Negative places count from the end, and a stop
/// of 0 is the end itself.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[N][shape...] in
/// - T[max(0, (stop > 0 ? min(stop, N) : N+stop) - (start < 0 ? max(N+start, 0) : start) + step-1) / step][shape...] out
/// PARAM int64 start = 0
/// PARAM int64 stop = 0
/// PARAM uint32 step = 1
/// PURE
/// CATEGORY Arrays
template <class T>
Array<T> sliced(Array<T> in, long start, long step) {
    const long extent = in.extent[0];
    in.origin += (start < 0 ? greater(extent + start, 0L) : lesser(start, extent)) * in.stride[0];
    in.stride[0] *= step;
    return in;
}

/// UDOP Crop
/// A rectangle of the first two axes, such as a part of an image with all its channels. A negative top or left
/// counts from the end, and either may come from another node.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[H][W][shape...] in
/// + int64 top = 0
/// + int64 left = 0
/// - T[height][width][shape...] out
/// PURE
/// CATEGORY Arrays
template <class T>
Array<T> cropped(Array<T> in, long top, long left, long height, long width) {
    in.origin += checked_start("top", top, height, in.extent[0]) * in.stride[0];
    in.origin += checked_start("left", left, width, in.extent[1]) * in.stride[1];
    return in;
}

/// UDOP Pick
/// in[index]: one plane of a volume, one row of a matrix or one element of a vector. A negative index counts from
/// the end, and it may come from another node. For a column or a channel, put Transpose before it.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[N][shape...] in
/// + int64 index = 0
/// - T[shape...] out
/// PURE
/// CATEGORY Arrays
template <class T>
Array<T> picked(const Array<T>& in, long index) {
    return plane(in, checked_start("index", index, 1, in.extent[0]));
}

template <class T>
struct Copy {
    Array<const T> in;
    Array<T> out;
    long step = in.rank == 1 ? in.stride[0] : 1;  // Only a slice of a vector has gaps within its row.

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride, out.stride); }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        row(out, first)[x] = row(in, first)[x * step];
    }
};

}  // namespace components
