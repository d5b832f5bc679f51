#pragma once

#include <string>
#include <string_view>

namespace udop {

inline constexpr char32_t replacement_character = 0xFFFD;

/// Each byte that is not part of a valid sequence becomes `replacement_character`.
std::u32string decode_utf8(std::string_view text);
/// The offset of the first such byte, or `npos`.
std::size_t find_invalid_utf8(std::string_view text);
/// The offset of the first quote that a word processor has curled, or `npos`.
std::size_t find_curly_quote(std::string_view text);

/// The cells that a printable character takes in a terminal: 0, 1 or 2.
int display_width(char32_t character);

/// Whether a file's bytes are UTF-16, by its byte-order mark or else by the zeros in its first ASCII character.
bool is_utf16(std::string_view bytes);
/// A file's bytes as UTF-8 without a byte-order mark, with "\n" for CRLF and CR.
std::string to_plain_utf8(std::string_view bytes);

}  // namespace udop
