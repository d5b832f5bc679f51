#include "model/graph/rational.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace udop {
namespace {

using Wide = __int128;

Wide gcd(Wide a, Wide b) {
    while (b != 0) a = std::exchange(b, a % b);
    return a < 0 ? -a : a;
}

/// Leaves room for the sum of two results.
Wide times(Wide a, Wide b) {
    constexpr Wide limit = Wide{1} << 125;
    Wide product = 0;
    if (__builtin_mul_overflow(a, b, &product) || product > limit || product < -limit)
        throw std::overflow_error("a fraction outgrew 125 bits");
    return product;
}

long saturate(Wide number) {
    return static_cast<long>(
        std::clamp<Wide>(number, -std::numeric_limits<long>::max(), std::numeric_limits<long>::max()));
}

}  // namespace

Rational::Rational(Wide numerator, Wide denominator) : numerator_(numerator), denominator_(denominator) {
    if (denominator == 1) return;
    const Wide divisor = gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    numerator_ /= divisor;
    denominator_ /= divisor;
}

Rational operator+(const Rational& a, const Rational& b) {
    const Wide shared = gcd(a.denominator_, b.denominator_);
    return {times(a.numerator_, b.denominator_ / shared) + times(b.numerator_, a.denominator_ / shared),
            times(a.denominator_, b.denominator_ / shared)};
}

Rational operator-(const Rational& a, const Rational& b) {
    return a + Rational(-b.numerator_, b.denominator_);
}

Rational operator*(const Rational& a, const Rational& b) {
    const Rational left(a.numerator_, b.denominator_);
    const Rational right(b.numerator_, a.denominator_);
    return {times(left.numerator_, right.numerator_), times(left.denominator_, right.denominator_)};
}

Rational operator/(const Rational& a, const Rational& b) {
    return a * Rational(b.denominator_, b.numerator_);
}

std::strong_ordering operator<=>(const Rational& a, const Rational& b) { return (a - b).numerator_ <=> 0; }

long Rational::floor() const {
    return saturate(numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0));
}
long Rational::ceil() const { return -(0 - *this).floor(); }
long Rational::numerator() const { return saturate(numerator_); }
long Rational::denominator() const { return saturate(denominator_); }

double Rational::approximate() const {
    return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

}  // namespace udop
