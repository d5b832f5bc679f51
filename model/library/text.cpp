#include "model/library/text.hpp"

namespace udop::text {
namespace {

bool is_small(char character) { return character >= 'a' && character <= 'z'; }
bool is_capital(char character) { return character >= 'A' && character <= 'Z'; }

int nesting_change(char character) {
    if (character == '(' || character == '[') return 1;
    return character == ')' || character == ']' ? -1 : 0;
}

}  // namespace

Place place_of(const SourcePtr& file, std::string_view piece) {
    return {file, {static_cast<std::size_t>(piece.data() - file->text.data()), piece.size()}};
}

bool is_name(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_name_part);
}

bool is_capitals(std::string_view text) { return std::ranges::none_of(text, is_small); }

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& character : result)
        if (is_capital(character)) character += 'a' - 'A';
    return result;
}

std::string upper(std::string_view text) {
    std::string result(text);
    for (char& character : result)
        if (is_small(character)) character -= 'a' - 'A';
    return result;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_name(std::string_view& text) {
    text = trim(text);
    const std::string_view name = leading(text, is_name_part);
    if (!is_name(name)) return text.substr(0, 0);
    text = trim(text.substr(name.size()));
    return name;
}

bool take(std::string_view& text, std::string_view prefix) {
    text = trim(text);
    if (!text.starts_with(prefix)) return false;
    text = trim(text.substr(prefix.size()));
    return true;
}

std::optional<std::string_view> take_group(std::string_view& text, char opening) {
    text = trim(text);
    if (!text.starts_with(opening)) return std::nullopt;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); at++) {
        depth += nesting_change(text[at]);
        if (depth > 0) continue;
        if (text[at] != (opening == '(' ? ')' : ']')) break;
        const std::string_view inside = trim(text.substr(1, at - 1));
        text = trim(text.substr(at + 1));
        return inside;
    }
    return std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); at++) {
        depth += nesting_change(text[at]);
        if (depth != 0 || text[at] != separator) continue;
        pieces.push_back(trim(text.substr(start, at - start)));
        start = at + 1;
    }
    pieces.push_back(trim(text.substr(start)));
    return pieces;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> found;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); at++) {
        if (at < text.size() && !is_blank(text[at]) && !contains(separators, text[at])) continue;
        if (at > start) found.push_back(text.substr(start, at - start));
        start = at + 1;
    }
    return found;
}

std::vector<std::string_view> lines(std::string_view text) {
    std::vector<std::string_view> found;
    while (!text.empty()) {
        found.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(found.back().size() + 1, text.size()));
    }
    return found;
}

bool mentions(std::string_view text, std::string_view name) {
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || !is_name_part(text[at - 1])) && (end == text.size() || !is_name_part(text[end])))
            return true;
    }
    return false;
}

}  // namespace udop::text
