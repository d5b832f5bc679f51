#include "base/text.hpp"

#include <array>
#include <cmath>

namespace udop::text {

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) return text.push_back(static_cast<char>(character));
    int following = 1;
    while (character >> (5 * following + 6) != 0) following++;
    text += static_cast<char>(0xFF80 >> following | character >> (6 * following));
    while (following-- > 0) text += static_cast<char>(0x80 | (character >> (6 * following) & 0x3F));
}

std::size_t blank_length(std::string_view text) {
    if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80)
        return !text.empty() && is_blank(text.front()) ? 1 : 0;
    // No-break, en, em, figure, thin, zero-width, narrow no-break and ideographic spaces, and a byte-order mark.
    for (const std::string_view space :
         {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"})
        if (text.starts_with(space)) return space.size();
    return 0;
}

std::size_t blanks_length(std::string_view text) {
    std::size_t total = 0;
    while (const std::size_t length = blank_length(text.substr(total))) total += length;
    return total;
}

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
    return in_quotes(text.substr(0, 1 + leading(text.substr(1, 3), continues_utf8).size()));
}

}  // namespace udop::text
