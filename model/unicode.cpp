#include "model/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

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

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

std::string from_utf16(std::string_view bytes, std::endian order) {
    const std::size_t high = order == std::endian::big ? 0 : 1;
    const auto unit = [&](std::size_t at) -> char32_t {
        return static_cast<unsigned char>(bytes[at + high]) << 8 |
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t character = unit(at);
        if ((character & 0xFC00) == 0xD800 && at + 3 < bytes.size()) {
            at += 2;
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, character);
    }
    return text;
}

std::string without_byte_order_mark(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), std::endian::little);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), std::endian::big);
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) {
        const auto lead = static_cast<unsigned char>(text.front());
        const std::size_t length = std::countl_one(lead);
        text.remove_prefix(1);
        if (length < 2 || length > 4 || text.size() < length - 1 ||
            !std::ranges::all_of(text.substr(0, length - 1), is_continuation)) {
            characters += length == 0 ? char32_t{lead} : replacement_character;
            continue;
        }
        char32_t character = lead & (0x7F >> length);
        for (const char byte : text.substr(0, length - 1)) character = character << 6 | (byte & 0x3F);
        characters += character;
        text.remove_prefix(length - 1);
    }
    return characters;
}

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) {
        text += static_cast<char>(character);
        return;
    }
    int following = 1;
    while (character >> (5 * following + 6) != 0) following++;
    text += static_cast<char>(0xFF80 >> following | character >> (6 * following));
    while (following-- > 0) text += static_cast<char>(0x80 | (character >> (6 * following) & 0x3F));
}

int display_width(char32_t character) {
    if (within(combining, character)) return 0;
    return within(wide, character) ? 2 : 1;
}

std::string to_plain_utf8(std::string_view bytes) {
    std::string text;
    char previous = 0;
    for (const char byte : without_byte_order_mark(bytes)) {
        if (byte != '\n' || previous != '\r') text += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    return text;
}

}  // namespace udop
