#include "model/library/parameter_reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/json.hpp"
#include "model/library/port_syntax.hpp"
#include "model/library/source_files.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Kind = ParameterType::Kind;

ParameterType read_parameter_type(const Block& block, std::string_view word) {
    if (word == "bool") return {Kind::boolean};
    if (word == "string") return {Kind::string};
    if (word == "path") return {Kind::path};
    if (word.size() == 1)
        block.fail(word, fmt::format("a parameter cannot have the type '{}'", word),
                   "a TYPE is for ports; declare the parameter as double or int64");
    const ElementType type = read_element_type(block, word, {"bool", "string", "path"});
    if (is_complex(type))
        block.fail(word, "a parameter cannot be complex", "declare its real and imaginary parts");
    return {Kind::number, type};
}

std::string read_text(const Block& block, std::string_view literal) {
    if (literal.size() > 1 && literal.starts_with('\'') && literal.ends_with('\''))
        return std::string(literal.substr(1, literal.size() - 2));
    if (!literal.starts_with('"')) return std::string(literal);
    try {
        return Json::parse(literal).string();
    } catch (const TextError& error) {
        block.fail(literal.substr(std::min(error.offset(), literal.size()), 1), error.what());
    }
}

bool holds(ElementType type, std::int64_t value) {
    const int bits = 8 * static_cast<int>(size_of(type));
    const bool is_unsigned = type >= ElementType::uint8;
    if (is_unsigned) return value >= 0 && (bits == 64 || value >> bits == 0);
    return value >> (bits - 1) == (value < 0 ? -1 : 0);
}

Value read_number(const Block& block, std::string_view literal, ElementType type) {
    const Value value = block.constant(literal);
    try {
        if (is_integer(type) && holds(type, as_integer(value))) return as_integer(value);
        const double most = type == ElementType::float32 ? std::numeric_limits<float>::max() : HUGE_VAL;
        if (!is_integer(type) && (std::abs(as_real(value)) <= most || !std::isfinite(as_real(value))))
            return as_real(value);
    } catch (const Error& error) {
        block.fail(literal, error.what());
    }
    block.fail(literal, fmt::format("{} does not fit the type {}", to_string(value), to_string(type)));
}

Value read_default(const Block& block, std::string_view literal, const ParameterType& type) {
    if (type.kind == Kind::number) return read_number(block, literal, type.number);
    if (type.kind == Kind::boolean) {
        if (!is_any_of(literal, {"true", "false"})) block.fail(literal, "a bool is true or false");
        return literal == "true";
    }
    const std::string written = read_text(block, literal);
    return type.kind == Kind::path && !written.empty() ? absolute_beside(*block.file, written).string()
                                                       : written;
}

}  // namespace

ParameterDeclaration read_parameter(const Block& block, const Directive& directive) {
    std::string_view rest = directive.text;
    const std::string_view type = take_name(rest);
    const std::string_view name = take_name(rest);
    const bool has_default = take(rest, "=");
    if (name.empty() || has_default == rest.empty())
        block.fail(directive.text, "expected a type, a name and perhaps a default",
                   "write it as in 'PARAM float rate = 0.2'");
    ParameterDeclaration parameter{std::string(name), block.place(name), read_parameter_type(block, type)};
    if (has_default) parameter.default_value = read_default(block, rest, parameter.type);
    return parameter;
}

}  // namespace udop
