#include "model/library/c_type.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <map>

#include "model/library/c_tokens.hpp"
#include "model/library/text.hpp"
#include "model/library/tokens.hpp"

namespace udop {
namespace {

using namespace text;
using namespace tokens;

std::optional<ElementType> element_of_keywords(Tokens words) {
    const auto has = [&](std::string_view word) { return contains(words, word); };
    const bool complex = has("complex") || has("_Complex");
    if (has("float")) return complex ? ElementType::complex64 : ElementType::float32;
    if (has("double") && !has("long")) return complex ? ElementType::complex128 : ElementType::float64;
    if (has("double") || has("void") || has("bool") || has("_Bool") || complex) return std::nullopt;
    if (has("char") && words.size() == 1) return ElementType::character;
    if (has("char")) return has("unsigned") ? ElementType::uint8 : ElementType::int8;
    if (has("short")) return has("unsigned") ? ElementType::uint16 : ElementType::int16;
    if (has("long")) return has("unsigned") ? ElementType::uint64 : ElementType::int64;
    return has("unsigned") ? ElementType::uint32 : ElementType::int32;
}

std::optional<ElementType> element_of(Tokens words) {
    static const std::map<std::string_view, ElementType> typedefs = {
        {"uchar", ElementType::uint8},
        {"ushort", ElementType::uint16},
        {"uint", ElementType::uint32},
        {"ulong", ElementType::uint64},
        {"size_t", ElementType::uint64},
        {"ssize_t", ElementType::int64},
        {"ptrdiff_t", ElementType::int64},
        {"cuComplex", ElementType::complex64},
        {"cuFloatComplex", ElementType::complex64},
        {"cuDoubleComplex", ElementType::complex128}};
    if (words.empty()) return std::nullopt;
    if (std::ranges::all_of(words, [](auto word) { return is_type_keyword(word) || word == "complex"; }))
        return element_of_keywords(words);
    if (words.size() > 1) return std::nullopt;
    if (const auto found = typedefs.find(words[0]); found != typedefs.end()) return found->second;
    const bool is_fixed_width = words[0].ends_with("_t") && words[0].find("int") <= 1;
    return is_fixed_width ? parse_element_type(words[0].substr(0, words[0].size() - 2)) : std::nullopt;
}

CType parse_plain(Tokens tokens) {
    CType type;
    std::vector<std::string_view> words;
    for (std::size_t i = 0; i < tokens.size(); i++) {
        const std::string_view token = tokens[i];
        if (token == "[") {
            type.has_rows = true;
            break;
        }
        if (token == "*") type.pointers++;
        if (token == "&") type.is_reference = true;
        if (type.pointers > 0) continue;
        if (token == "const")
            type.is_const = true;
        else if (const std::string_view space = token.substr(token.starts_with("__") ? 2 : 0);
                 is_any_of(space, {"global", "constant", "local", "private"}) && at(tokens, i + 1) != "::")
            type.address_space = space;
        else if (is_name(token) && token != "volatile" && at(tokens, i + 1) != "::")
            words.push_back(token);
    }
    type.is_const |= type.address_space == "constant";
    type.base = fmt::to_string(fmt::join(words, " "));
    type.element = element_of(words);
    return type;
}

}  // namespace

CType parse_c_type(std::string_view spelling) {
    const std::vector<std::string_view> code = tokenize_c(spelling).code;
    std::size_t view = find(code, "View", Angles::brackets);
    if (at(code, view + 1) != "<") view = find(code, "Array", Angles::brackets);
    if (at(code, view + 1) != "<") return parse_plain(code);
    const std::vector<Tokens> arguments =
        split_list(inside(code, view + 1, Angles::brackets), Angles::brackets);
    CType type = parse_plain(arguments.empty() ? Tokens() : arguments.front());
    type.is_view = true;
    type.pointers = static_cast<int>(std::ranges::count(code, "*"));
    if (arguments.size() == 2 && arguments[1].size() == 1)
        type.view_rank = parse_number<int>(arguments[1][0]);
    return type;
}

std::string c_spelling(ElementType type, bool in_cpp) {
    if (is_complex(type)) {
        const char* part = type == ElementType::complex64 ? "float" : "double";
        return in_cpp ? fmt::format("std::complex<{}>", part) : fmt::format("{} _Complex", part);
    }
    return fmt::format("{}{}", to_string(type),
                       is_integer(type) && type != ElementType::character ? "_t" : "");
}

std::string opencl_spelling(ElementType type) {
    if (is_complex(type)) return type == ElementType::complex64 ? "float2" : "double2";
    if (!is_integer(type)) return std::string(to_string(type));
    constexpr std::array names{"char", "short", "int", "long"};
    return (to_string(type).starts_with('u') ? "u" : "") +
           std::string(names.at(std::countr_zero(size_of(type))));
}

bool is_type_keyword(std::string_view word) {
    return is_any_of(word, {"void", "bool", "_Bool", "char", "short", "int", "long", "float", "double",
                            "signed", "unsigned", "_Complex", "const", "volatile"});
}

}  // namespace udop
