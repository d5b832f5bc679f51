#include "model/library/tokens.hpp"

#include "model/library/text.hpp"

namespace udop::tokens {

using text::is_any_of;

std::string_view at(Tokens tokens, std::size_t index) { return index < tokens.size() ? tokens[index] : ""; }

std::size_t skip(Tokens tokens, std::size_t index, Angles angles) {
    int depth = 0;
    int angle_depth = 0;
    while (index < tokens.size()) {
        const std::string_view token = tokens[index++];
        if (is_any_of(token, {"(", "[", "{"})) depth++;
        if (is_any_of(token, {")", "]", "}"})) depth--;
        if (angles == Angles::brackets && depth == 0)
            angle_depth += static_cast<int>(token == "<") - static_cast<int>(token == ">");
        if (depth <= 0 && angle_depth <= 0) break;
    }
    return std::min(index, tokens.size());
}

Tokens inside(Tokens tokens, std::size_t index, Angles angles) {
    const std::size_t end = skip(tokens, index, angles);
    return end < index + 2 ? Tokens() : tokens.subspan(index + 1, end - index - 2);
}

std::size_t find(Tokens tokens, std::string_view token, Angles angles) {
    std::size_t index = 0;
    while (index < tokens.size() && tokens[index] != token) index = skip(tokens, index, angles);
    return index;
}

std::vector<Tokens> split_list(Tokens tokens, Angles angles) {
    std::vector<Tokens> pieces;
    while (!tokens.empty()) {
        pieces.push_back(tokens.first(find(tokens, ",", angles)));
        tokens = tokens.subspan(std::min(pieces.back().size() + 1, tokens.size()));
    }
    return pieces;
}

}  // namespace udop::tokens
