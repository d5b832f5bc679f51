// The range of an axis, and round numbers to mark on it.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "canvas.hpp"

namespace components {

// The least and the greatest of the finite values that it was shown.
struct Range {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value) {
        if (!std::isfinite(value)) return;
        if (value < low) low = value;
        if (value > high) high = value;
    }

    [[nodiscard]] bool empty() const { return low > high; }
};

struct Tick {
    double at;  // From 0 at the axis's start to 1 at its end.
    std::string text;
};

class Axis {
public:
    Axis() = default;

    // `from` may exceed `to`. On a logarithmic axis they, and all other coordinates, are powers of ten's exponents.
    Axis(double from, double to, bool logarithmic = false)
        : from_(clamped(from, -largest, largest)),
          to_(clamped(to, -largest, largest)),
          logarithmic_(logarithmic) {
        const double size = std::fmax(std::fabs(from_), std::fabs(to_));
        if (std::fabs(to_ - from_) > std::fmax(size * 1e-14, 1 / largest)) return;
        const double margin = logarithmic || size < 1 / largest ? 1 : size / 10;
        from_ -= margin;
        to_ += margin;
    }

    // Holds the range, with that part of it to spare at each end.
    static Axis around(const Range& range, double spare, bool logarithmic = false) {
        if (range.empty()) return {0, 1, logarithmic};
        const double margin = range.high * spare - range.low * spare;
        return {range.low - margin, range.high + margin, logarithmic};
    }

    [[nodiscard]] double length() const { return std::fabs(to_ - from_); }
    [[nodiscard]] double part(double value) const { return (value - from_) / (to_ - from_); }

    // About `most` of them, or fewer.
    [[nodiscard]] std::vector<Tick> ticks(double most) const {
        most = std::fmax(most, 2);
        if (logarithmic_ && length() >= 1) return decade_ticks(most);
        const auto value_of = [&](double end) { return logarithmic_ ? std::pow(10, end) : end; };
        const double low = value_of(std::fmin(from_, to_));
        const double high = std::fmin(value_of(std::fmax(from_, to_)), largest);
        std::vector<Tick> ticks;
        if (high <= low) return ticks;
        const double step = round_step((high - low) / most);
        const long last = std::floor(high / step + 1e-9);
        for (long i = std::ceil(low / step - 1e-9); i <= last; i++)
            ticks.push_back({part(logarithmic_ ? std::log10(i * step) : i * step),
                             text_of(i * step, step, std::fmax(-low, high))});
        return ticks;
    }

private:
    static constexpr double largest = 1e300;  // So that differences stay finite.

    // The least of 1, 2, 5, 10, 20, … that is no less.
    static double round_step(double least) {
        const double power = std::pow(10, std::floor(std::log10(least)));
        for (const int factor : {1, 2, 5})
            if (factor * power >= least) return factor * power;
        return 10 * power;
    }

    static int exponent_of(double value) { return std::floor(std::log10(std::fabs(value)) + 1e-9); }

    static std::string power_text(int exponent) {
        constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
        std::string text = "10";
        for (const char digit : std::to_string(exponent)) text += digit == '-' ? "⁻" : raised[digit - '0'];
        return text;
    }

    // All of an axis's numbers get the same form, from its step and the size of its ends.
    static std::string text_of(double value, double step, double size) {
        if (value == 0) return "0";
        const int exponent = size >= 1e6 || size < 1e-3 ? exponent_of(size) : 0;
        const int decimals = std::fmax(exponent - exponent_of(step), 0);
        char digits[40];
        const double shown = std::fabs(value) / std::pow(10, exponent);
        char* end =
            std::to_chars(digits, digits + sizeof digits, shown, std::chars_format::fixed, decimals).ptr;
        return (value < 0 ? "−" : "") + std::string(digits, end) +
               (exponent == 0 ? "" : "×" + power_text(exponent));
    }

    [[nodiscard]] std::vector<Tick> decade_ticks(double most) const {
        const int stride = round_step(std::fmax(length() / most, 1));
        const int last = std::floor(std::fmax(from_, to_) / stride);
        std::vector<Tick> ticks;
        for (int i = std::floor(std::fmin(from_, to_) / stride); i <= last; i++)
            for (const int factor : {1, 2, 5}) {
                const double at = part(i * stride + std::log10(factor));
                if (at < -1e-9 || at > 1 + 1e-9 || (factor > 1 && 3 * length() > most + 1)) continue;
                ticks.push_back(
                    {at, (factor > 1 ? std::to_string(factor) + "×" : "") + power_text(i * stride)});
            }
        return ticks;
    }

    double from_ = 0;
    double to_ = 1;
    bool logarithmic_ = false;
};

}  // namespace components
