#include "model/library/parameter_reader.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "model/library/port_syntax.hpp"
#include "model/library/source_files.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

ParameterType read_parameter_type(const AnnotationBlock& block, std::string_view word) {
    if (word == "bool") return {ParameterType::Kind::boolean};
    if (word == "string" || word == "formula") return {ParameterType::Kind::string};
    if (word == "path") return {ParameterType::Kind::path};
    if (word.size() == 1)
        block.fail(word, fmt::format("a parameter cannot have the type '{}'", word),
                   "a TYPE is for ports; declare the parameter as double or int64");
    const ElementType type = read_element_type(block, word, {"bool", "string", "path", "formula"});
    if (is_complex(type))
        block.fail(word, "a parameter cannot be complex", "declare its real and imaginary parts");
    return {ParameterType::Kind::number, type};
}

std::string read_text(const AnnotationBlock& block, std::string_view literal) {
    if (literal.size() > 1 && literal.starts_with('\'') && literal.ends_with('\''))
        return std::string(literal.substr(1, literal.size() - 2));
    if (!literal.starts_with('"')) return std::string(literal);
    try {
        return Json::parse(literal).string();
    } catch (const TextError& error) {
        block.fail(literal.substr(std::min(error.offset(), literal.size()), 1), error.what());
    }
}

Value read_default(const AnnotationBlock& block, std::string_view literal, const ParameterType& type) {
    if (type.is_text()) {
        const std::string written = read_text(block, literal);
        const bool is_path = type.kind == ParameterType::Kind::path && !written.empty();
        return is_path ? absolute_beside(*block.file, written).string() : written;
    }
    const Value value = block.constant(literal);
    try {
        return convert(value, type);
    } catch (const Error& error) {
        block.fail(literal, error.what());
    }
}

}  // namespace

ParameterDeclaration read_parameter(const AnnotationBlock& block, const Directive& directive) {
    std::string_view rest = directive.text;
    const std::string_view type = take_name(rest);
    const std::string_view name = take_name(rest);
    const bool has_default = take(rest, "=");
    if (name.empty() || has_default == rest.empty())
        block.fail(directive.text, "expected a type, a name and perhaps a default",
                   "write it as in 'PARAM float rate = 0.2'");
    ParameterDeclaration parameter{std::string(name), block.place(name), read_parameter_type(block, type)};
    if (type == "formula") parameter.use = ParameterDeclaration::Use::formula;
    if (directive.keyword == "+") {
        if (parameter.type.kind != ParameterType::Kind::number)
            block.fail(type, "an input with a default is a real or integer number",
                       "declare others with PARAM");
        parameter.use = ParameterDeclaration::Use::wirable;
    }
    if (has_default) parameter.default_value = read_default(block, rest, parameter.type);
    return parameter;
}

}  // namespace udop
