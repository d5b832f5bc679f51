#pragma once

#include "stencil.hpp"

namespace components {

/// UDOP Laplacian
/// ∇² of a grid of 1, 2 or 3 axes, by second differences. It is 0 on the rim, where the grid holds its boundary values.
/// TYPE T = float|double
/// + T[shape...] in halo(1)
/// - T[shape...] out
/// PARAM double spacing = 1
/// SPLIT shape
/// CATEGORY Solvers
template <int Rank, class T>
struct Laplacian {
    static constexpr int rank = Rank;
    Array<const T> in;
    Array<T> out;
    T scale;  // 1/h²

    UDOP_HOST_DEVICE void rim(const Index& first, long x) const { row(out, first)[x] = 0; }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        row(out, first)[x] = scale * second_differences<Rank>(in, first, x);
    }
};

/// UDOP Residual
/// How far a grid is from solving ∇²u = rhs: rhs − ∇²in, which is 0 on the rim, and its largest magnitude.
/// TYPE T = float|double
/// + T[shape...] in halo(1)
/// + T[shape...] rhs
/// - T[shape...] out
/// - double largest reduce(max)
/// PARAM double spacing = 1
/// SPLIT shape
/// CATEGORY Solvers
template <int Rank, class T>
struct Residual {
    static constexpr int rank = Rank;
    Array<const T> in, rhs;
    Array<T> out;
    T scale;  // 1/h²

    UDOP_HOST_DEVICE void rim(const Index& first, long x) const { row(out, first)[x] = 0; }

    UDOP_HOST_DEVICE T operator()(const Index& first, long x) const {
        const T residual = row(rhs, first)[x] - scale * second_differences<Rank>(in, first, x);
        row(out, first)[x] = residual;
        return std::fabs(residual);
    }
};

}  // namespace components
