// Numbers as text, lists in a parameter, and UTF-8.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace components {

inline std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

// The items of "a, b, c". An empty text has none.
inline std::vector<std::string> list_items(std::string_view list) {
    std::vector<std::string> items;
    if (trimmed(list).empty()) return items;
    for (std::size_t comma = 0; comma != std::string_view::npos; list.remove_prefix(comma + 1)) {
        comma = list.find(',');
        items.emplace_back(trimmed(list.substr(0, comma)));
    }
    return items;
}

// "a, b, c", for a message. A long list is cut short.
inline std::string list_text(const std::vector<std::string>& items) {
    constexpr std::size_t most = 12;
    std::string text;
    for (std::size_t i = 0; i < items.size() && i < most; i++) text += (i > 0 ? ", " : "") + items[i];
    return items.size() > most ? text + ", …" : text;
}

// "[3][4]", or "a scalar".
inline std::string shape_text(const long* shape, int rank) {
    std::string text;
    for (int axis = 0; axis < rank; axis++) text += "[" + std::to_string(shape[axis]) + "]";
    return rank == 0 ? "a scalar" : text;
}

// The product of the extents from the axis `first` on.
inline long points_of(const long* shape, int rank, int first = 0) {
    long points = 1;
    for (int axis = first; axis < rank; axis++) points *= shape[axis];
    return points;
}

inline const char* file_name_of(const char* path) {
    const char* slash = std::strrchr(path, '/');
    return slash == nullptr ? path : slash + 1;
}

inline void check_digits(int digits) {
    if (digits < 0 || digits > 17)
        throw std::runtime_error("digits is " + std::to_string(digits) +
                                 "; give 1 to 17, or 0 for as many as it takes to be exact");
}

// A real gets that many significant digits or, with 0, the fewest that read back as the same number.
// The locale has no say.
template <class Number>
void append_number(std::string& text, Number value, int digits = 0) {
    char buffer[48];
    char* end = buffer + sizeof buffer;
    if constexpr (std::is_integral_v<Number>) {
        end = std::to_chars(buffer, end, value).ptr;
    } else if (std::isnan(value)) {
        text += "nan";
        return;
    } else if (digits > 0) {
        end = std::to_chars(buffer, end, value, std::chars_format::general, digits).ptr;
    } else {
        const double size = value < 0 ? -value : value;
        const bool plain = size == 0 || (size >= 1e-4 && size < 1e16);
        const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
        end = std::to_chars(buffer, end, value, format).ptr;
    }
    text.append(buffer, end);
}

constexpr char32_t not_utf8 = 0xFFFFFFFF;

// Removes the first character of a text that is not empty. For a byte that starts none, it gives `not_utf8`.
inline char32_t take_character(std::string_view& text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    text.remove_prefix(1);
    if (lead < 0x80) return lead;
    const std::size_t rest = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < rest) return not_utf8;
    char32_t code = lead & (0x3F >> rest);
    for (std::size_t i = 0; i < rest; i++) {
        if ((text[i] & 0xC0) != 0x80) return not_utf8;
        code = code << 6 | (text[i] & 0x3F);
    }
    constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
    if (code < least[rest] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return not_utf8;
    text.remove_prefix(rest);
    return code;
}

// A file's name may be any bytes. Those that are not UTF-8 become \xNN, as do the characters that `is_unfit` picks.
template <class Test>
std::string escaped(std::string_view bytes, Test is_unfit) {
    constexpr char hex[] = "0123456789abcdef";
    std::string text;
    while (!bytes.empty()) {
        const char* start = bytes.data();
        const char32_t code = take_character(bytes);
        if (code != not_utf8 && !is_unfit(code)) {
            text.append(start, bytes.data());
            continue;
        }
        for (; start != bytes.data(); start++) text += {'\\', 'x', hex[*start >> 4 & 15], hex[*start & 15]};
    }
    return text;
}

inline std::string as_utf8(std::string_view bytes) {
    return escaped(bytes, [](char32_t) { return false; });
}

// Without control characters, which would steer a terminal or start a line of their own.
inline std::string as_one_line(std::string_view bytes) {
    return escaped(bytes, [](char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); });
}

}  // namespace components
