#include "model/library/type_reader.hpp"

#include <fmt/format.h>

#include "model/library/port_syntax.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

void read_derivation(TypeVariable& variable, const AnnotationBlock& block, std::string_view text,
                     const std::vector<TypeVariable>& earlier) {
    const std::vector<std::string> rules = {"real", "complex", "wide"};
    const std::string_view rule = take_name(text);
    if (!contains(rules, rule))
        block.fail(rule, fmt::format("unknown rule '{}'", rule), spelling_hint(rule, rules, "the rules are"));
    const std::string_view name = take_group(text, '(').value_or(text);
    const int source = index_of(earlier, name);
    if (source == none || !text.empty())
        block.fail(name, "expected one TYPE that is declared above", "write it as in 'TYPE R = real(T)'");
    variable.derivation = {std::string(rule), std::string(name)};
    for (const ElementType choice : earlier[source].choices)
        if (const ElementType type = derived_type(rule, choice); !contains(variable.choices, type))
            variable.choices.push_back(type);
}

void read_fallback(TypeVariable& variable, const AnnotationBlock& block, std::string_view text) {
    std::string_view rest = text;
    const std::optional<std::string_view> word = take(rest, "default") ? take_group(rest, '(') : std::nullopt;
    if (!word || !rest.empty())
        block.fail(text, "expected 'default(…)', with one type",
                   "write it as in 'TYPE T = float|double default(float)'");
    variable.fallback = read_element_type(block, *word);
    if (!contains(variable.choices, *variable.fallback))
        block.fail(*word, fmt::format("{} is none of the choices of {}", *word, variable.name));
}

void read_choices(TypeVariable& variable, const AnnotationBlock& block, std::string_view text) {
    const std::size_t end = std::min(text.find("default"), text.size());
    for (const std::string_view word : words(text.substr(0, end), "|,")) {
        const ElementType type = read_element_type(block, word);
        if (contains(variable.choices, type))
            block.fail(word, fmt::format("{} is given twice", to_string(type)));
        variable.choices.push_back(type);
    }
    if (variable.choices.empty()) block.fail(text, "expected a type");
    if (end < text.size()) read_fallback(variable, block, text.substr(end));
}

}  // namespace

TypeVariable read_type_variable(const AnnotationBlock& block, const Directive& directive,
                                const std::vector<TypeVariable>& earlier) {
    std::string_view rest = directive.text;
    const std::string_view name = take_name(rest);
    if (name.empty() || !take(rest, "=") || rest.empty())
        block.fail(directive.text, "expected a name and its choices",
                   "write it as in 'TYPE T = float|double'");
    if (parse_element_type(name)) block.fail(name, fmt::format("'{}' is already an element type", name));
    TypeVariable variable{std::string(name)};
    std::string_view after_word = rest;
    if (take_name(after_word) != "default" && after_word.starts_with('('))
        read_derivation(variable, block, rest, earlier);
    else
        read_choices(variable, block, rest);
    return variable;
}

ElementType derived_type(std::string_view rule, ElementType source) {
    const bool is_single = rule != "wide" && (source == ElementType::float32 ||
                                              source == ElementType::complex64 || size_of(source) <= 2);
    if (rule == "complex" || (rule == "wide" && is_complex(source)))
        return is_single ? ElementType::complex64 : ElementType::complex128;
    return is_single ? ElementType::float32 : ElementType::float64;
}

}  // namespace udop
