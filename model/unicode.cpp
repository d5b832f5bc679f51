#include "model/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/text.hpp"

namespace udop {
namespace {

struct Range {
    char32_t first;
    char32_t last;
};

// The main blocks only: a miss merely shifts a caret.
constexpr auto combining = std::to_array<Range>(
    {{0x0300, 0x036F}, {0x200B, 0x200F}, {0x20D0, 0x20FF}, {0x3099, 0x309A}, {0xFE00, 0xFE0F}});
constexpr auto wide = std::to_array<Range>({{0x1100, 0x115F},
                                            {0x2E80, 0xA4CF},
                                            {0xAC00, 0xD7A3},
                                            {0xF900, 0xFAFF},
                                            {0xFE30, 0xFE6F},
                                            {0xFF00, 0xFF60},
                                            {0x1F300, 0x1FAFF},
                                            {0x20000, 0x3FFFD}});

bool within(std::span<const Range> ranges, char32_t character) {
    return std::ranges::any_of(
        ranges, [&](Range range) { return character >= range.first && character <= range.last; });
}

/// The length of the character that starts the text, or 0 if that is no UTF-8.
std::size_t character_length(std::string_view text) {
    const std::size_t length = std::countl_one(static_cast<unsigned char>(text.front()));
    if (length == 0) return 1;
    const bool is_whole = length >= 2 && length <= 4 && text.size() >= length &&
                          std::ranges::all_of(text.substr(1, length - 1), text::continues_utf8);
    return is_whole ? length : 0;
}

std::string from_utf16(std::string_view bytes, std::endian order) {
    const std::size_t high = order == std::endian::big ? 0 : 1;
    const auto unit = [&](std::size_t at) -> char32_t {
        return static_cast<unsigned char>(bytes[at + high]) << 8 |
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t character = unit(at);
        if ((character & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        text::append_utf8(text, character);
    }
    return text;
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        char32_t character = length == 0 ? replacement_character : static_cast<unsigned char>(text.front());
        if (length > 1) character &= 0x7F >> length;
        for (std::size_t at = 1; at < length; at++) character = character << 6 | (text[at] & 0x3F);
        characters += character;
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return characters;
}

std::size_t find_invalid_utf8(std::string_view text) {
    for (std::size_t at = 0, length = 0; at < text.size(); at += length)
        if ((length = character_length(text.substr(at))) == 0) return at;
    return std::string_view::npos;
}

std::size_t find_curly_quote(std::string_view text) {
    return std::min({text.find("“"), text.find("”"), text.find("„"), text.find("‘"), text.find("’")});
}

int display_width(char32_t character) {
    if (within(combining, character)) return 0;
    return within(wide, character) ? 2 : 1;
}

bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
           (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0'));
}

std::string to_plain_utf8(std::string_view bytes) {
    constexpr std::string_view byte_order_mark = "\uFEFF";
    const bool is_big_endian = bytes.starts_with('\xFE') || bytes.starts_with('\0');
    std::string text = is_utf16(bytes)
                           ? from_utf16(bytes, is_big_endian ? std::endian::big : std::endian::little)
                           : std::string(bytes);
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    if (text.find('\r') == std::string::npos) return text;

    std::string plain;
    char previous = 0;
    for (const char byte : text) {
        if (byte != '\n' || previous != '\r') plain += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    return plain;
}

}  // namespace udop
