// Arithmetic point by point.
#pragma once

#include "../support/point_formula.hpp"

namespace components {

/// UDOP Add
/// a + b at each point. Integers wrap round.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] a
/// + T[shape...] b
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
struct Add {
    template <class T>
    UDOP_HOST_DEVICE static T apply(const T& a, const T& b) {
        return plus(a, b);
    }
};

/// UDOP Subtract
/// a − b at each point. Integers wrap round.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] a
/// + T[shape...] b
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
struct Subtract {
    template <class T>
    UDOP_HOST_DEVICE static T apply(const T& a, const T& b) {
        return minus(a, b);
    }
};

/// UDOP Multiply
/// a × b at each point. Integers wrap round.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] a
/// + T[shape...] b
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
struct Multiply {
    template <class T>
    UDOP_HOST_DEVICE static T apply(const T& a, const T& b) {
        return times(a, b);
    }
};

/// UDOP Divide
/// a / b at each point. Convert integers first.
/// TYPE T = float|double|complex64|complex128
/// + T[shape...] a
/// + T[shape...] b
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
struct Divide {
    template <class T>
    UDOP_HOST_DEVICE static T apply(const T& a, const T& b) {
        return quotient(a, b);
    }
};

template <class Operation, class T>
struct Binary {
    Array<const T> a, b;
    Array<T> out;

    [[nodiscard]] Region fold(const Region& box) const {
        return join_rows(box, a.stride, b.stride, out.stride);
    }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        row(out, first)[x] = Operation::apply(row(a, first)[x], row(b, first)[x]);
    }
};

/// UDOP Scale
/// factor × in + offset at each point. Either number may come from another node. Integers are rounded, and saturate.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] in
/// + double factor = 1
/// + double offset = 0
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
template <class T>
struct Scale {
    Array<const T> in;
    Array<T> out;
    double factor, offset;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride, out.stride); }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        using Real = std::conditional_t<std::is_integral_v<T>, double, Part<T>>;
        const auto gain = static_cast<Real>(factor);
        const auto shift = static_cast<Real>(offset);
        const T& value = row(in, first)[x];
        if constexpr (is_complex<T>)
            row(out, first)[x] = T(gain * value.real() + shift, gain * value.imag());
        else
            row(out, first)[x] = convert<T>(gain * static_cast<Real>(value) + shift);
    }
};

/// UDOP Convert
/// The same numbers as another type, T. Integers are rounded to the nearest and saturate, and take a NaN as 0.
/// A real type takes the real part of a complex number.
/// TYPE S = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128 default(double)
/// + S[shape...] in
/// - T[shape...] out
/// SPLIT shape
/// CATEGORY Arrays
template <class S, class T>
struct Convert {
    Array<const S> in;
    Array<T> out;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride, out.stride); }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        row(out, first)[x] = convert<T>(row(in, first)[x]);
    }
};

}  // namespace components
