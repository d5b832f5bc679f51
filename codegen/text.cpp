#include "codegen/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

/// A header's name has no escapes, but trigraphs are replaced before lines are joined.
std::string without_trigraphs(std::string_view name) {
    std::string safe;
    for (const char c : name) {
        if (c == '?' && safe.ends_with('?')) safe += "\\\n";
        safe += c;
    }
    return safe;
}

}  // namespace

std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (text::is_control(c)) {
            literal += fmt::format("\\{:03o}", c);
            continue;
        }
        if (c == '"' || c == '\\' || c == '?') literal += '\\';
        literal += c;
    }
    return literal + '"';
}

std::string include_name(const std::filesystem::path& path) {
    const std::string& name = path.native();
    if (name.find_first_of("\"\n\r") == std::string::npos) return '"' + without_trigraphs(name) + '"';
    if (name.find_first_of(">\n\r") == std::string::npos) return '<' + without_trigraphs(name) + '>';
    throw Error(fmt::format("no compiler can include {}: rename it or its folder", c_string(name)));
}

std::string comment_text(std::string_view text) {
    std::string safe;
    for (const char c : text) {
        const char last = safe.empty() ? ' ' : safe.back();
        if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) safe += ' ';
        safe += text::is_control(c) || c == '\\' ? ' ' : c;
    }
    return safe;
}

std::string identifier(std::string_view text) {
    std::string name(text);
    std::ranges::replace_if(name, std::not_fn(text::is_name_part), '_');
    return name;
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](char c) {
        return text::is_name_part(c) || std::string_view("-+=/.,:").find(c) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

std::string fill_template(const std::filesystem::path& prefix, std::string_view name,
                          const std::map<std::string, std::string>& values) {
    const std::string source = read_file(prefix / "share/udop/templates" / name);
    std::string filled;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t close = source[at] == '@' ? source.find('@', at + 1) : std::string::npos;
        const auto value =
            close == std::string::npos ? values.end() : values.find(source.substr(at + 1, close - at - 1));
        if (value == values.end()) {
            filled += source[at++];
        } else {
            filled += value->second;
            at = close + 1;
        }
    }
    return filled;
}

}  // namespace udop
