#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

// What the readers and writers of JSON, expressions and .npy headers share. None of it depends on the locale.
namespace udop::text {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_name_start(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
inline bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
inline bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20; }
inline bool continues_utf8(char c) { return (c & 0xC0) == 0x80; }

void append_utf8(std::string& text, char32_t character);
/// The length of the blank that starts the text, or 0. Pasted text has blanks beyond ASCII's, such as U+00A0.
std::size_t blank_length(std::string_view text);
/// The length of all the blanks that start it.
std::size_t blanks_length(std::string_view text);

/// The longest prefix whose characters all pass the test.
template <class Test>
std::string_view leading(std::string_view text, Test test) {
    return {text.begin(), std::find_if_not(text.begin(), text.end(), test)};
}

/// Nothing unless the whole text is a number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end()) return std::nullopt;
    return number;
}

/// The fewest digits that read back the same: "2", "0.1", "1e-09", "inf".
std::string shortest_digits(double number);
/// The same, but never to be taken for an integer: "2.0".
std::string real_literal(double number);

std::string in_quotes(std::string_view text);
/// The text's first character, for messages: "'#'", "the control character 9", "the end of the text".
std::string describe_character(std::string_view text);

}  // namespace udop::text
