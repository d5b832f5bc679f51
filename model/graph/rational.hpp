#pragma once

#include <compare>

namespace udop {

/// An exact fraction in lowest terms. Arithmetic throws std::overflow_error rather than round.
class Rational {
public:
    Rational(long whole = 0) : numerator_(whole) {}

    friend Rational operator+(const Rational& a, const Rational& b);
    friend Rational operator-(const Rational& a, const Rational& b);
    friend Rational operator*(const Rational& a, const Rational& b);
    friend Rational operator/(const Rational& a, const Rational& b);
    friend std::strong_ordering operator<=>(const Rational& a, const Rational& b);
    bool operator==(const Rational&) const = default;

    /// Each is the nearest long if the result is beyond them.
    [[nodiscard]] long floor() const;
    [[nodiscard]] long ceil() const;
    [[nodiscard]] long numerator() const;
    [[nodiscard]] long denominator() const;
    [[nodiscard]] double approximate() const;

private:
    using Wide = __int128;
    Rational(Wide numerator, Wide denominator);

    Wide numerator_;
    Wide denominator_ = 1;
};

}  // namespace udop
