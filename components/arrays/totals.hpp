// An array reduced to one number.
#pragma once

#include "../support/point_formula.hpp"

namespace components {

/// UDOP Sum
/// The sum of all the elements, taken in double precision.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// TYPE R = wide(T)
/// + T[shape...] in
/// - R out reduce(sum)
/// SPLIT shape
/// CATEGORY Arrays

/// UDOP Min
/// The least element, or NaN if there is one.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// - T out reduce(min)
/// SPLIT shape
/// CATEGORY Arrays

/// UDOP Max
/// The greatest element, or NaN if there is one.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// - T out reduce(max)
/// SPLIT shape
/// CATEGORY Arrays
template <class T, class R = T>
struct Elements {
    Array<const T> in;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride); }

    UDOP_HOST_DEVICE R operator()(const Index& first, long x) const {
        if constexpr (std::is_same_v<T, R>)
            return row(in, first)[x];
        else
            return convert<R>(row(in, first)[x]);
    }
};

/// UDOP Dot
/// The sum of a × b over all the elements, taken in double precision. A complex a is conjugated.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// TYPE R = wide(T)
/// + T[shape...] a
/// + T[shape...] b
/// - R out reduce(sum)
/// SPLIT shape
/// CATEGORY Arrays
template <class T, class R>
struct Products {
    Array<const T> a, b;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, a.stride, b.stride); }

    UDOP_HOST_DEVICE R operator()(const Index& first, long x) const {
        return times(conjugate(convert<R>(row(a, first)[x])), convert<R>(row(b, first)[x]));
    }
};

}  // namespace components
