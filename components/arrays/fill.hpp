#pragma once

#include "../support/point_formula.hpp"

namespace components {

/// UDOP Fill
/// An array with one value everywhere. Give its "shape", such as [64, 64], or [] for a scalar.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128 default(double)
/// - T[shape...] out
/// PARAM double value = 0
/// SPLIT shape
/// CATEGORY Arrays
template <class T>
struct Fill {
    Array<T> out;
    T value;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, out.stride); }
    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const { row(out, first)[x] = value; }
};

}  // namespace components
