#include "model/library/scale.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/library/text.hpp"

namespace udop {
namespace {

constexpr long largest_factor = 1 << 16;
constexpr long far = 1 << 20;
constexpr long points_checked = 256;

/// Finds the scale from the formula's values, so that any way of writing it will do.
std::optional<Scale> fit_scale(const Expression& formula) {
    const auto at = [&](long x) {
        const long value =
            as_integer(formula.evaluate([&](std::string_view) { return Value(std::int64_t{x}); }));
        return std::clamp(value, -far * far * far, far * far * far);  // Leaves room for the arithmetic below.
    };
    Scale scale{.offset = at(0)};
    // The denominator is the shortest step that no rounding shortens.
    for (;; scale.denominator++) {
        scale.numerator = at(scale.denominator) - scale.offset;
        if (scale.numerator < 0 || std::max(scale.numerator, scale.denominator) > largest_factor)
            return std::nullopt;
        if (scale.numerator > 0 && at(far * scale.denominator) - scale.offset == far * scale.numerator) break;
    }
    for (long x = 1; x <= points_checked; x++)
        if (at(x) != x * scale.numerator / scale.denominator + scale.offset) return std::nullopt;
    return scale;
}

}  // namespace

ScaledDimension read_scale(const AnnotationBlock& block, std::string_view formula,
                           const std::vector<std::string>& split) {
    const Expression expression = block.expression_over(formula, split, "a split dimension");
    const std::vector<std::string> names = expression.names();
    std::optional<Scale> scale;
    try {
        if (names.size() == 1) scale = fit_scale(expression);
    } catch (const Error& error) {
        block.fail(formula, error.what());
    }
    if (!scale)
        block.fail(formula, fmt::format("'{}' is not one split dimension, scaled and shifted", formula),
                   "write it as in 'h*2', 'h/2', 'h*3/2' or 'h*2+1', and cover any rest with a halo");
    return {text::index_of(split, names.front()), *scale};
}

}  // namespace udop
