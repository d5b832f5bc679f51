// A point formula says what happens at one point of an array of any rank, once for CPUs and GPUs. It is a struct with
//
//   operator()(first, x)   for the point that is `x` places along the row that starts at `first`. It may write
//                          outputs, and may return a term for a reduction.
//   fold(box)              the box with its rows made as long as its ports allow; see `join_rows`.
//
// loops.hpp and loops.cuh run formulas over boxes.
#pragma once

#include "number.hpp"

namespace components {

using udop::Array;
using udop::Index;
using udop::Region;

template <class T>
UDOP_HOST_DEVICE T* row(const Array<T>& array, const Index& first) {
    return &array[first];
}

template <class T>
Region whole(const Array<T>& array) {
    return {array.rank, {}, array.extent};
}

// `array[index]`, which has one axis less.
template <class T>
Array<T> plane(const Array<T>& array, long index) {
    Array<T> rest{array.origin + index * array.stride[0], array.rank - 1, {}, {}};
    for (int axis = 0; axis < rest.rank; axis++) {
        rest.stride[axis] = array.stride[axis + 1];
        rest.extent[axis] = array.extent[axis + 1];
    }
    return rest;
}

// Joins rows that follow one another under all the strides. An image of three channels then has one long row,
// rather than one of three points for each pixel.
template <class... Strides>
Region join_rows(Region box, const Strides&... strides) {
    for (; box.rank > 1; box.rank--) {
        const int axis = box.rank - 2;
        const long width = box.width();
        const long rows = box.end[axis] - box.begin[axis];
        if (rows != 1 && ((strides[axis] != width) || ...)) break;
        box.end[axis] = box.begin[axis] + rows * width;
    }
    return box;
}

// A reduction combines terms in any grouping, and hands the result to `store`, which adds it to a `reduce` output.
template <class T>
struct SumInto {
    using Value = T;
    T* total;

    UDOP_HOST_DEVICE static T identity() { return T(0); }
    UDOP_HOST_DEVICE static T combine(const T& a, const T& b) { return plus(a, b); }
    UDOP_HOST_DEVICE void store(const T& value) const { *total = combine(*total, value); }
};

// Which of two zeros or two NaNs wins a comparison depends on the split, so only one of each kind is stored.
template <class T>
UDOP_HOST_DEVICE T canonical(T value) {
    return is_nan(value) ? not_a_number<T> : static_cast<T>(value + 0);
}

template <class T>
struct MinInto {
    using Value = T;
    T* total;

    UDOP_HOST_DEVICE static T identity() { return highest<T>; }
    UDOP_HOST_DEVICE static T combine(T a, T b) { return is_nan(b) ? b : lesser(a, b); }
    UDOP_HOST_DEVICE void store(T value) const { *total = combine(*total, canonical(value)); }
};

template <class T>
struct MaxInto {
    using Value = T;
    T* total;

    UDOP_HOST_DEVICE static T identity() { return lowest<T>; }
    UDOP_HOST_DEVICE static T combine(T a, T b) { return is_nan(b) ? b : greater(a, b); }
    UDOP_HOST_DEVICE void store(T value) const { *total = combine(*total, canonical(value)); }
};

}  // namespace components
