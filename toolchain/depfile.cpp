#include "toolchain/depfile.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace udop {
namespace {

std::vector<std::string> split_words(std::string_view text) {
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < text.size(); at++) {
        const std::string_view pair = text.substr(at, 2);
        if (pair == "\\ " || pair == "\\\t" || pair == "\\#" || pair == "$$")
            words.back() += text[++at];
        else if (pair != "\\\n" && !text::is_blank(text[at]))
            words.back() += text[at];
        else if (!words.back().empty())
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

}  // namespace

std::vector<std::string> parse_depfile(std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::vector<std::string> targets = split_words(text.substr(0, colon));
    std::vector<std::string> prerequisites = split_words(text.substr(std::min(colon + 1, text.size())));
    std::erase_if(prerequisites,
                  [&](const std::string& path) { return std::ranges::count(targets, path) > 0; });
    return prerequisites;
}

std::string make_depfile(std::string_view target, const std::vector<std::string>& prerequisites) {
    std::string text = std::string(target) + ":";
    for (const std::string& path : prerequisites) {
        text += " \\\n ";
        for (const char c : path) {
            if (c == ' ' || c == '\t' || c == '#') text += '\\';
            if (c == '$') text += '$';
            text += c;
        }
    }
    return text + '\n';
}

}  // namespace udop
