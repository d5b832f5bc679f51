// Fourier transforms along the last axis, with NumPy's signs and scales.
// Each struct says how its UDOP is made from a forward complex transform of `length` points: `point` gives that
// transform's input, output i comes from its `bin(i)`, and `finish` has the last word.
#pragma once

#include "../support/require.hpp"
#include "samples.hpp"

namespace components {

UDOP_HOST_DEVICE inline long rotated(long i, long turn, long length) {
    return i + turn < length ? i + turn : i + turn - length;
}

/// UDOP Fft
/// The discrete Fourier transform along the last axis, of any length, as numpy.fft.fft gives it.
/// With shift, 0 Hz is in the middle, as after fftshift. Real samples take RealFft.
/// TYPE T = complex64|complex128
/// + T[shape...][N] in
/// - T[shape...][N] out
/// PARAM bool shift = false
/// SPLIT shape
/// CATEGORY Signals
template <class T>
struct Forward {
    using Value = Cartesian<Part<T>>;
    long length;
    bool shift;

    [[nodiscard]] long outputs() const { return length; }
    UDOP_HOST_DEVICE Value point(const T* in, long k) const { return load(in, k); }
    [[nodiscard]] UDOP_HOST_DEVICE long bin(long i) const {
        return rotated(i, shift ? (length + 1) / 2 : 0, length);
    }
    [[nodiscard]] UDOP_HOST_DEVICE Value finish(Value value) const { return value; }
};

/// UDOP InverseFft
/// Undoes Fft, with its division by the length, as numpy.fft.ifft does.
/// With shift, the input has 0 Hz in the middle.
/// TYPE T = complex64|complex128
/// + T[shape...][N] in
/// - T[shape...][N] out
/// PARAM bool shift = false
/// SPLIT shape
/// CATEGORY Signals
template <class T>
struct Inverse {
    using Value = Cartesian<Part<T>>;
    long length;
    bool shift;

    [[nodiscard]] long outputs() const { return length; }
    UDOP_HOST_DEVICE Value point(const T* in, long k) const {
        return load(in, rotated(k, shift ? length / 2 : 0, length)).conjugate();
    }
    [[nodiscard]] UDOP_HOST_DEVICE long bin(long i) const { return i; }
    [[nodiscard]] UDOP_HOST_DEVICE Value finish(Value value) const {
        return value.conjugate() * (Part<T>{1} / length);
    }
};

/// UDOP RealFft
/// The spectrum of real samples along the last axis, from 0 Hz to half the rate, as numpy.fft.rfft gives it.
/// TYPE T = float|double
/// TYPE C = complex(T)
/// + T[shape...][N] in
/// - C[shape...][N/2+1] out
/// SPLIT shape
/// CATEGORY Signals
template <class T>
struct RealForward {
    using Value = Cartesian<T>;
    long length;

    [[nodiscard]] long outputs() const { return length / 2 + 1; }
    UDOP_HOST_DEVICE Value point(const T* in, long k) const { return load(in, k); }
    [[nodiscard]] UDOP_HOST_DEVICE long bin(long i) const { return i; }
    [[nodiscard]] UDOP_HOST_DEVICE Value finish(Value value) const { return value; }
};

/// UDOP InverseRealFft
/// Undoes RealFft, with its division by the length, as numpy.fft.irfft does.
/// K bins give 2K − 2 samples, or with odd = 1 one more.
/// TYPE T = complex64|complex128
/// TYPE R = real(T)
/// + T[shape...][K] in
/// - R[shape...][2*K-2+odd] out
/// PARAM int odd = 0
/// SPLIT shape
/// CATEGORY Signals
template <class T>
struct RealInverse {
    using Value = Cartesian<Part<T>>;
    long length;

    [[nodiscard]] long outputs() const { return length; }
    UDOP_HOST_DEVICE Value point(const T* in, long k) const {
        if (k == 0 || 2 * k == length) return {load(in, k).re, 0};
        return 2 * k < length ? load(in, k).conjugate() : load(in, length - k);
    }
    [[nodiscard]] UDOP_HOST_DEVICE long bin(long i) const { return i; }
    [[nodiscard]] UDOP_HOST_DEVICE Value finish(Value value) const { return value * (Part<T>{1} / length); }
};

inline long real_length(long bins, int odd) {
    require(odd == 0 || odd == 1, "odd is %d, but must be 0 or 1", odd);
    return 2 * bins - 2 + odd;
}

// Whether there is anything to transform. RealFft's one bin of no samples is an error, as in NumPy.
inline bool has_points(long length, long outputs) {
    require(length > 0 || outputs == 0, "an empty frame has no spectrum");
    return length > 0;
}

}  // namespace components
