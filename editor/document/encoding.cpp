#include "editor/document/encoding.hpp"

#include <algorithm>

#include "model/unicode.hpp"

namespace udop::editor {
namespace {

/// How a file spells its characters.
struct Encoding {
    std::string_view mark;
    bool is_utf16 = false;
    bool is_big_endian = false;
};

Encoding encoding_of(std::string_view bytes) {
    for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"})
        if (bytes.starts_with(mark)) return {mark, is_utf16(bytes), mark.front() == '\xFE'};
    return {.is_utf16 = is_utf16(bytes), .is_big_endian = bytes.starts_with('\0')};
}

/// A byte for each unit of the text, which is the same if that is ASCII.
std::string narrowed(const std::string& bytes, const Encoding& encoding) {
    if (!encoding.is_utf16) return bytes;
    const std::size_t high = encoding.is_big_endian ? 0 : 1;
    std::string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
        units += bytes[at + high] == 0 ? bytes[at + 1 - high] : '?';
    return units;
}

/// The one that most lines have.
std::string_view line_end_of(std::string_view bytes) {
    long both = 0;
    for (std::size_t at = bytes.find("\r\n"); at != std::string::npos; at = bytes.find("\r\n", at + 2))
        both++;
    const long feeds = std::ranges::count(bytes, '\n') - both;
    const long returns = std::ranges::count(bytes, '\r') - both;
    if (feeds >= std::max(both, returns)) return "\n";
    return both >= returns ? "\r\n" : "\r";
}

std::string to_utf16(std::string_view text, bool is_big_endian) {
    std::string bytes;
    const auto add = [&](char32_t unit) {
        for (const bool is_high : {is_big_endian, !is_big_endian})
            bytes += static_cast<char>(is_high ? unit >> 8 : unit);
    };
    for (const char32_t character : decode_utf8(text)) {
        if (character > 0xFFFF) add(0xD800 | (character - 0x10000) >> 10);
        add(character > 0xFFFF ? 0xDC00 | (character & 0x3FF) : character);
    }
    return bytes;
}

}  // namespace

std::string encode_like(const std::string& example, std::string_view text) {
    if (to_plain_utf8(example) == text) return example;
    const Encoding encoding = encoding_of(example);
    const std::string_view line_end = line_end_of(narrowed(example, encoding));
    std::string lines;
    for (const char& byte : text) lines += byte == '\n' ? line_end : std::string_view(&byte, 1);
    return std::string(encoding.mark) + (encoding.is_utf16 ? to_utf16(lines, encoding.is_big_endian) : lines);
}

}  // namespace udop::editor
