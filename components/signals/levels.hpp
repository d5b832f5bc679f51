// How strong each sample or bin is.
#pragma once

#include <cfloat>
#include <cmath>

#include "../support/logarithm.hpp"
#include "../support/point_formula.hpp"
#include "../support/require.hpp"
#include "samples.hpp"

namespace components {

/// UDOP Magnitude
/// The absolute value of each element.
/// TYPE T = float|double|complex64|complex128
/// TYPE R = real(T)
/// + T[shape...] in
/// - R[shape...] out
/// SPLIT shape
/// CATEGORY Signals
struct Magnitude {
    UDOP_HOST_DEVICE float operator()(float x) const { return std::fabs(x); }
    UDOP_HOST_DEVICE double operator()(double x) const { return std::fabs(x); }

    // The squares neither overflow nor underflow: those of floats are doubles, and those of doubles are scaled.
    UDOP_HOST_DEVICE float operator()(Cartesian<float> x) const {
        const double re = x.re;
        const double im = x.im;
        return static_cast<float>(std::sqrt(re * re + im * im));
    }

    UDOP_HOST_DEVICE double operator()(Cartesian<double> x) const {
        const double rough = std::fabs(x.re) + std::fabs(x.im);
        const double scale = rough > 0x1p500 ? 0x1p-600 : rough < 0x1p-500 ? 0x1p600 : 1;
        const Cartesian<double> scaled = x * scale;
        return std::sqrt(scaled.re * scaled.re + scaled.im * scaled.im) / scale;
    }
};

/// UDOP Power
/// The square of each element's absolute value. After an FFT, that is the power spectrum.
/// TYPE T = float|double|complex64|complex128
/// TYPE R = real(T)
/// + T[shape...] in
/// - R[shape...] out
/// SPLIT shape
/// CATEGORY Signals
struct Power {
    template <class Real>
    UDOP_HOST_DEVICE Real operator()(Real x) const {
        return x * x;
    }

    template <class Real>
    UDOP_HOST_DEVICE Real operator()(Cartesian<Real> x) const {
        return x.re * x.re + x.im * x.im;
    }
};

/// UDOP Decibels
/// Each power as a level: 10 log10(|in| / reference), or with amplitude 20 log10(…).
/// No level is below floor, so silence stays finite.
/// TYPE T = float|double
/// + T[shape...] in
/// + double reference = 1
/// - T[shape...] out
/// PARAM bool amplitude = false
/// PARAM double floor = -200
/// SPLIT shape
/// CATEGORY Signals
class Decibels {
public:
    Decibels(double reference, bool amplitude, double floor)
        : scale_((amplitude ? 20 : 10) / M_LN10), reference_log_(logarithm(reference)), floor_(floor) {
        require(std::isnormal(reference) && reference > 0, "the reference is %g, but must be above 0",
                reference);
    }

    template <class Real>
    UDOP_HOST_DEVICE Real operator()(Real x) const {
        const double size = std::fabs(x);
        const double level = scale_ * (logarithm(size) - reference_log_);
        const double bounded = size < DBL_MIN || level < floor_ ? floor_ : level;
        return static_cast<Real>(size <= DBL_MAX ? bounded : size);  // Infinity and NaN pass.
    }

private:
    double scale_;
    double reference_log_;
    double floor_;
};

template <class Level, class T>
struct LevelFormula {
    Level level;
    Array<const T> in;
    Array<Part<T>> out;

    [[nodiscard]] Region fold(const Region& box) const { return join_rows(box, in.stride, out.stride); }

    UDOP_HOST_DEVICE void operator()(const Index& first, long x) const {
        if constexpr (is_complex<T>)
            row(out, first)[x] = level(load(row(in, first), x));
        else
            row(out, first)[x] = level(row(in, first)[x]);
    }
};

}  // namespace components
