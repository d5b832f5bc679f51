#include "pipeline/values.hpp"

#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "model/library/c_type.hpp"

namespace udop::pipeline {

std::optional<std::size_t> size_of_type(std::string_view type) {
    const std::size_t digits = type.find_last_not_of("0123456789") + 1;
    const std::size_t lanes = text::parse_number<std::size_t>(type.substr(digits)).value_or(1);
    const std::optional<ElementType> element = parse_c_type(type.substr(0, digits)).element;
    return element ? std::optional(size_of(*element) * (lanes == 3 ? 4 : lanes)) : std::nullopt;
}

std::optional<std::string> bytes_as(std::string_view type, const Pipeline::Parameter& parameter) {
    const std::optional<ElementType> scalar = parse_c_type(type).element;
    if (!scalar || !parameter.number)
        return size_of_type(type).value_or(parameter.bytes.size()) == parameter.bytes.size()
                   ? std::optional(parameter.bytes)
                   : std::nullopt;
    const long double number = *parameter.number;
    return visit_element(*scalar, [&]<class Element>(Element) -> std::optional<std::string> {
        if constexpr (std::is_integral_v<Element>) {
            using Limits = std::numeric_limits<Element>;
            if (number != std::floor(number) || number < Limits::min() || number > Limits::max())
                return std::nullopt;
        }
        const auto converted = static_cast<Element>(number);
        return std::string(reinterpret_cast<const char*>(&converted), sizeof converted);
    });
}

}  // namespace udop::pipeline
