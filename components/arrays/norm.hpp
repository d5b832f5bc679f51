#pragma once

#include "../support/choice.hpp"
#include "../support/point_formula.hpp"

namespace components {

/// UDOP Norm
/// The size of an array, taken as one long vector. The kind is "l2" (the root of the sum of squares), "rms" (the
/// root of their mean), "l1" (the sum of magnitudes) or "max" (the largest magnitude).
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] in
/// - double out
/// PARAM string kind = l2
/// PURE
/// CATEGORY Arrays

template <class T, bool Squared>
struct Magnitudes {
    Array<const T> in;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride); }

    UDOP_HOST_DEVICE double operator()(const Index& first, long x) const {
        return Squared ? squared_magnitude(row(in, first)[x]) : magnitude(row(in, first)[x]);
    }
};

// Combines as `Terms` does, but its result is the whole output.
template <class Terms, bool Squared>
struct NormInto {
    using Value = double;
    double* norm;
    long divisor = 1;

    UDOP_HOST_DEVICE static double identity() { return 0; }
    UDOP_HOST_DEVICE static double combine(double a, double b) { return Terms::combine(a, b); }
    UDOP_HOST_DEVICE void store(double value) const { *norm = Squared ? std::sqrt(value / divisor) : value; }
};

// Calls `run(formula, reduction)`.
template <class T, class Run>
void with_norm(const Array<const T>& in, double* out, const char* name, Run run) {
    enum class Kind { l2, rms, l1, max };
    const Kind kind = choose<Kind>("kind", name, {"l2", "rms", "l1", "max"});
    const long divisor = kind == Kind::rms ? greater(in.size(), 1L) : 1;
    if (kind == Kind::l1)
        run(Magnitudes<T, false>{in}, NormInto<SumInto<double>, false>{out});
    else if (kind == Kind::max)
        run(Magnitudes<T, false>{in}, NormInto<MaxInto<double>, false>{out});
    else
        run(Magnitudes<T, true>{in}, NormInto<SumInto<double>, true>{out, divisor});
}

}  // namespace components
