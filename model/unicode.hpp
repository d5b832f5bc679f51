#pragma once

#include <string>
#include <string_view>

namespace udop {

inline constexpr char32_t replacement_character = 0xFFFD;

/// Each byte that is not part of a valid sequence becomes `replacement_character`.
std::u32string decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t character);

/// The cells that a printable character takes in a terminal: 0, 1 or 2.
int display_width(char32_t character);

/// A file's bytes as UTF-8 without a byte-order mark, with "\n" for CRLF and CR. UTF-16 needs its mark.
std::string to_plain_utf8(std::string_view bytes);

}  // namespace udop
