#include "model/library/fortran_type.hpp"

#include <fmt/format.h>

#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using namespace tokens;

std::optional<int> value_of(std::string_view word, const Kinds& kinds) {
    // Those of iso_fortran_env and iso_c_binding.
    static const Kinds intrinsic = {
        {"int8", 1},      {"int16", 2},       {"int32", 4},           {"int64", 8},
        {"real32", 4},    {"real64", 8},      {"real128", 16},        {"c_signed_char", 1},
        {"c_short", 2},   {"c_int", 4},       {"c_long", 8},          {"c_long_long", 8},
        {"c_size_t", 8},  {"c_ptrdiff_t", 8}, {"c_intptr_t", 8},      {"c_int8_t", 1},
        {"c_int16_t", 2}, {"c_int32_t", 4},   {"c_int64_t", 8},       {"c_float", 4},
        {"c_double", 8},  {"c_bool", 1},      {"c_float_complex", 4}, {"c_double_complex", 8}};
    for (const Kinds* table : {&kinds, &intrinsic})
        if (const auto found = table->find(std::string(word)); found != table->end()) return found->second;
    return parse_number<int>(word);
}

std::optional<int> kind_of_literal(std::string_view literal, const Kinds& kinds) {
    if (literal.empty() || !is_digit(literal.front())) return std::nullopt;
    if (const std::size_t bar = literal.find('_'); bar != std::string_view::npos)
        return value_of(literal.substr(bar + 1), kinds);
    return contains(literal, 'd') ? 8 : 4;
}

/// The argument with this keyword, or else at this position; 0 if it is not there.
std::optional<int> argument_of(const std::vector<Tokens>& arguments, std::string_view keyword,
                               std::size_t position, const Kinds& kinds) {
    for (std::size_t i = 0; i < arguments.size(); i++) {
        const bool has_keyword = at(arguments[i], 1) == "=";
        if (has_keyword ? arguments[i][0] != keyword : i != position) continue;
        return arguments[i].size() == (has_keyword ? 3 : 1) ? value_of(arguments[i].back(), kinds)
                                                            : std::nullopt;
    }
    return 0;
}

std::string with_kind(std::string_view base, Tokens kind, const Kinds& kinds) {
    if (at(kind, 0) == "kind" && at(kind, 1) == "=") kind = kind.subspan(2);
    if (const std::optional<int> number = evaluate_kind(kind, kinds))
        return fmt::format("{}({})", base, *number);
    return fmt::format("{}({})", base, fmt::join(kind, ""));
}

}  // namespace

std::optional<int> evaluate_kind(Tokens expression, const Kinds& kinds) {
    if (expression.size() == 1) return value_of(expression[0], kinds);
    if (at(expression, 1) != "(" || skip(expression, 1) != expression.size()) return std::nullopt;
    const std::vector<Tokens> arguments = split_list(inside(expression, 1));
    if (expression[0] == "kind") return kind_of_literal(at(expression, 2), kinds);
    if (expression[0] == "selected_int_kind") {
        const std::optional<int> digits = argument_of(arguments, "r", 0, kinds);
        for (const auto& [most, kind] : {std::pair(2, 1), {4, 2}, {9, 4}, {18, 8}})
            if (digits && *digits <= most) return kind;
    }
    if (expression[0] == "selected_real_kind") {
        const std::optional<int> digits = argument_of(arguments, "p", 0, kinds);
        const std::optional<int> range = argument_of(arguments, "r", 1, kinds);
        if (digits && range && *digits <= 6 && *range <= 37) return 4;
        if (digits && range && *digits <= 15 && *range <= 307) return 8;
    }
    return std::nullopt;
}

std::optional<std::string> take_fortran_type(Tokens& tokens, const Kinds& kinds) {
    const std::string_view base = at(tokens, 0);
    const auto taking = [&](std::size_t count, std::string spelling) {
        tokens = tokens.subspan(std::min(count, tokens.size()));
        return spelling;
    };
    if (base == "double") return taking(2, at(tokens, 1) == "complex" ? "complex(8)" : "real(8)");
    if (base == "doubleprecision") return taking(1, "real(8)");
    const bool has_selector = at(tokens, 1) == "(";
    if (is_any_of(base, {"type", "class"}) && has_selector)
        return taking(skip(tokens, 1), fmt::format("{}({})", base, fmt::join(inside(tokens, 1), "")));
    if (!is_any_of(base, {"integer", "real", "complex", "logical", "character"})) return std::nullopt;
    if (!has_selector && at(tokens, 1) != "*") return taking(1, std::string(base));
    const std::size_t end = skip(tokens, has_selector ? 1 : 2);
    if (base == "character") return taking(end, fmt::to_string(fmt::join(tokens.first(end), "")));
    if (has_selector) return taking(end, with_kind(base, inside(tokens, 1), kinds));
    const int bytes = parse_number<int>(at(tokens, 2)).value_or(0);
    return taking(end, fmt::format("{}({})", base, base == "complex" ? bytes / 2 : bytes));
}

FortranType parse_fortran_type(std::string_view spelling) {
    FortranType type{.base = take_name(spelling), .kind = take_group(spelling, '(').value_or("")};
    const std::string plain = fmt::format("{}({})", type.base, type.kind.empty() ? "4" : type.kind);
    for (const ElementType element :
         {ElementType::int8, ElementType::int16, ElementType::int32, ElementType::int64, ElementType::float32,
          ElementType::float64, ElementType::complex64, ElementType::complex128})
        if (fortran_spelling(element) == plain) type.element = element;
    if (type.base == "character") type.element = ElementType::character;
    return type;
}

std::string fortran_spelling(ElementType type) {
    if (type == ElementType::character) return "character";
    if (is_complex(type)) return fmt::format("complex({})", size_of(type) / 2);
    return fmt::format("{}({})", is_integer(type) ? "integer" : "real", size_of(type));
}

}  // namespace udop
