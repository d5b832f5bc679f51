#include "editor/document/encoding.hpp"

#include "model/unicode.hpp"

namespace udop::editor {

std::string encode_like(const std::string& example, std::string_view text) {
    if (to_plain_utf8(example) == text) return example;
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    const bool has_returns = example.find('\r') != std::string::npos;
    std::string bytes(example.starts_with(mark) ? mark : "");
    for (const char byte : text) {
        if (byte == '\n' && has_returns) bytes += '\r';
        bytes += byte;
    }
    return bytes;
}

}  // namespace udop::editor
