#pragma once

#include <string>
#include <string_view>

namespace udop::editor {

/// The bytes to save for `text`, with the encoding, byte-order mark and line ends of the file `example`.
std::string encode_like(const std::string& example, std::string_view text);

}  // namespace udop::editor
