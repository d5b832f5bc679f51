// Arithmetic on every element type, with the same bits on CPUs and GPUs. Complex numbers are taken apart, since
// their own operators differ between the two, and call a library where a loop should vectorise.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace components {

template <class T>
constexpr bool is_complex = !std::is_arithmetic_v<T>;

template <class T, bool = is_complex<T>>
struct PartOf {
    using Type = T;
};

template <class T>
struct PartOf<T, true> {
    using Type = typename T::value_type;
};

// The type of a complex number's parts, or a real type itself.
template <class T>
using Part = typename PartOf<T>::Type;

// Device code can read these constants, but cannot call the functions of numeric_limits.
template <class T>
constexpr T highest =
    std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
template <class T>
constexpr T lowest = std::is_integral_v<T> ? std::numeric_limits<T>::min() : static_cast<T>(-highest<T>);
template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T>
UDOP_HOST_DEVICE T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
UDOP_HOST_DEVICE T greater(T a, T b) {
    return a < b ? b : a;
}

template <class T>
UDOP_HOST_DEVICE bool is_nan(T value) {
    if constexpr (std::is_floating_point_v<T>)
        return std::isnan(value);
    else
        return false;
}

template <class To, class From>
UDOP_HOST_DEVICE To saturate_real(From value) {
    // `highest` may round up as a From, but then no whole From lies between the two.
    const From whole = is_nan(value) ? 0 : greater(std::rint(value), static_cast<From>(lowest<To>));
    return whole >= static_cast<From>(highest<To>) ? highest<To> : static_cast<To>(whole);
}

template <class To, class From>
UDOP_HOST_DEVICE To saturate_integer(From value) {
    if constexpr (std::uint64_t{highest<To>} < std::uint64_t{highest<From>})
        value = lesser<From>(value, highest<To>);
    if constexpr (std::int64_t{lowest<To>} > std::int64_t{lowest<From>})
        value = greater<From>(value, lowest<To>);
    return static_cast<To>(value);
}

// The nearest To: ties go to the even one, and integers saturate. As an integer a NaN is 0, and as a real a
// complex number is its real part.
template <class To, class From>
UDOP_HOST_DEVICE To convert(const From& value) {
    if constexpr (is_complex<To> && is_complex<From>)
        return To(static_cast<Part<To>>(value.real()), static_cast<Part<To>>(value.imag()));
    else if constexpr (is_complex<To>)
        return To(static_cast<Part<To>>(value), 0);
    else if constexpr (is_complex<From>)
        return convert<To>(value.real());
    else if constexpr (std::is_floating_point_v<To>)
        return static_cast<To>(value);
    else if constexpr (std::is_floating_point_v<From>)
        return saturate_real<To>(value);
    else
        return saturate_integer<To>(value);
}

// An integer as an unsigned one that is not promoted to int, so that it wraps round. A real as it is.
template <class T>
UDOP_HOST_DEVICE auto wrapping(T value) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
    else
        return value;
}

template <class T>
UDOP_HOST_DEVICE T plus(const T& a, const T& b) {
    if constexpr (is_complex<T>)
        return T(a.real() + b.real(), a.imag() + b.imag());
    else
        return static_cast<T>(wrapping(a) + wrapping(b));
}

template <class T>
UDOP_HOST_DEVICE T minus(const T& a, const T& b) {
    if constexpr (is_complex<T>)
        return T(a.real() - b.real(), a.imag() - b.imag());
    else
        return static_cast<T>(wrapping(a) - wrapping(b));
}

template <class T>
UDOP_HOST_DEVICE T times(const T& a, const T& b) {
    if constexpr (is_complex<T>)
        return T(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
    else
        return static_cast<T>(wrapping(a) * wrapping(b));
}

// Complex numbers go by Smith's method, which never squares `b` and so does not overflow before the result does.
template <class T>
UDOP_HOST_DEVICE T quotient(const T& a, const T& b) {
    if constexpr (is_complex<T>) {
        // Turning both by a right angle, if need be, makes the divisor's real part its larger one.
        const bool turns = std::fabs(b.real()) < std::fabs(b.imag());
        const Part<T> real = turns ? a.imag() : a.real();
        const Part<T> imaginary = turns ? -a.real() : a.imag();
        const Part<T> large = turns ? b.imag() : b.real();
        const Part<T> small = turns ? -b.real() : b.imag();
        const Part<T> ratio = small / (large == 0 ? 1 : large);
        const Part<T> divisor = large + small * ratio;
        return T((real + imaginary * ratio) / divisor, (imaginary - real * ratio) / divisor);
    } else {
        return a / b;
    }
}

template <class T>
UDOP_HOST_DEVICE T conjugate(const T& value) {
    if constexpr (is_complex<T>)
        return T(value.real(), -value.imag());
    else
        return value;
}

template <class T>
UDOP_HOST_DEVICE double squared_magnitude(const T& value) {
    if constexpr (is_complex<T>)
        return squared_magnitude(value.real()) + squared_magnitude(value.imag());
    else
        return static_cast<double>(value) * static_cast<double>(value);
}

template <class T>
UDOP_HOST_DEVICE double magnitude(const T& value) {
    if constexpr (is_complex<T>)
        return std::sqrt(squared_magnitude(value));
    else
        return std::fabs(static_cast<double>(value));
}

}  // namespace components
