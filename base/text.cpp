#include "base/text.hpp"

#include <array>
#include <cmath>

namespace udop::text {

std::string shortest_digits(double number) {
    if (std::isnan(number)) return "nan";
    std::array<char, 32> digits{};
    return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string real_literal(double number) {
    std::string digits = shortest_digits(number);
    if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
    return digits;
}

std::string in_quotes(std::string_view text) { return std::string("'").append(text).append("'"); }

std::string describe_character(std::string_view text) {
    if (text.empty()) return "the end of the text";
    if (is_control(text.front())) return "the control character " + std::to_string(text.front());
    const auto continues_utf8 = [](char c) { return (c & 0xC0) == 0x80; };
    return in_quotes(text.substr(0, 1 + leading(text.substr(1, 3), continues_utf8).size()));
}

}  // namespace udop::text
