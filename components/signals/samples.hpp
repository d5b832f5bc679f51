// What lets one kernel serve real and complex samples, on the CPU and in CUDA, whose complex types differ.
#pragma once

#include "../support/number.hpp"

namespace components {

template <class T>
constexpr long parts_in = is_complex<T> ? 2 : 1;

// A complex number without the library's care for infinities, which keeps loops from vectorising.
template <class Real>
struct Cartesian {
    Real re, im;

    UDOP_HOST_DEVICE Cartesian operator+(Cartesian other) const { return {re + other.re, im + other.im}; }
    UDOP_HOST_DEVICE Cartesian operator-(Cartesian other) const { return {re - other.re, im - other.im}; }
    UDOP_HOST_DEVICE Cartesian operator*(Real factor) const { return {re * factor, im * factor}; }
    UDOP_HOST_DEVICE Cartesian operator*(Cartesian other) const {
        return {re * other.re - im * other.im, re * other.im + im * other.re};
    }
    [[nodiscard]] UDOP_HOST_DEVICE Cartesian conjugate() const { return {re, -im}; }
};

// These two go part by part, since gcc vectorises no loop that moves a whole complex number.
template <class T>
UDOP_HOST_DEVICE Cartesian<Part<T>> load(const T* samples, long i) {
    const auto* parts = reinterpret_cast<const Part<T>*>(samples);
    if constexpr (is_complex<T>)
        return {parts[2 * i], parts[2 * i + 1]};
    else
        return {parts[i], 0};
}

// A real sample takes the real part.
template <class T>
UDOP_HOST_DEVICE void store(T* samples, long i, Cartesian<Part<T>> value) {
    auto* parts = reinterpret_cast<Part<T>*>(samples);
    parts[parts_in<T> * i] = value.re;
    if constexpr (is_complex<T>) parts[2 * i + 1] = value.im;
}

// A box of the leading axes, with a last axis that is never cut.
inline udop::Region with_last_axis(udop::Region box, long length) {
    box.begin[box.rank] = 0;
    box.end[box.rank] = length;
    box.rank++;
    return box;
}

}  // namespace components
