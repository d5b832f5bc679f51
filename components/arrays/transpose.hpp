#pragma once

#include "../support/point_formula.hpp"

namespace components {

/// UDOP Transpose
/// Swaps a matrix's rows and columns. With more axes the last comes first, so that an image of [H][W][C] becomes
/// one of [C][H][W].
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...][N] in
/// - T[N][shape...] out
/// SPLIT N shape
/// CATEGORY Arrays

// Each row of the box of `shape` is a matrix to transpose: `x` goes along that row, and `n` along N.
template <class T>
class Transposition {
public:
    Transposition(const Array<const T>& in, const Array<T>& out)
        : in_(in),
          out_(plane(out, 0)),
          in_step_(in.rank > 1 ? in.stride[in.rank - 2] : 0),
          out_step_(out.stride[0]) {}

    [[nodiscard]] UDOP_HOST_DEVICE const T& from(const Index& first, long x, long n) const {
        return row(in_, first)[x * in_step_ + n];
    }

    [[nodiscard]] UDOP_HOST_DEVICE T& to(const Index& first, long x, long n) const {
        return row(out_, first)[n * out_step_ + x];
    }

private:
    Array<const T> in_;
    Array<T> out_;
    long in_step_, out_step_;
};

}  // namespace components
