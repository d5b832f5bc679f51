#pragma once

#include <string>
#include <string_view>

namespace udop::editor {

/// The bytes to save for `text`, with the line ends and the byte-order mark of the file `example`.
std::string encode_like(const std::string& example, std::string_view text);

}  // namespace udop::editor
