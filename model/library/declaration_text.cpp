#include "model/library/declaration_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "model/library/port_attributes.hpp"

namespace udop {
namespace {
using Strings = std::vector<std::string>;

std::string halo_text(const PortDeclaration& port, const Udop& udop) {
    Strings each;
    std::set<std::string> distinct;
    for (const AxisDeclaration& axis : port.axes) {
        if (axis.split_axis == none) continue;
        const std::string width = axis.halo ? axis.halo->width.text() : "";
        const std::string mode = axis.halo ? to_string(axis.halo->boundary) : "";
        distinct.insert(mode.empty() ? width : fmt::format("{}, {}", width, mode));
        if (axis.halo)
            each.push_back(fmt::format("{}: {}{}{}", split_names(udop)[axis.split_axis], width,
                                       mode.empty() ? "" : " ", mode));
    }
    if (each.empty()) return "";
    return distinct.size() == 1 ? fmt::format(" halo({})", *distinct.begin())
                                : fmt::format(" halo({})", fmt::join(each, ", "));
}

std::string port_line(char sign, const PortDeclaration& port, const Udop& udop) {
    std::string line = fmt::format("{} {}{} {}", sign, describe(port),
                                   port.any_shape && udop.builtin ? "[…]" : "", port.name);
    Strings scales;
    for (const AxisDeclaration& axis : port.axes)
        if (axis.scale) scales.push_back(scale_text(axis, udop));
    if (!scales.empty()) line += fmt::format(" from({})", fmt::join(scales, ", "));
    line += halo_text(port, udop);
    if (port.border != none) line += fmt::format(" border({})", udop.inputs[port.border].name);
    if (port.reduction) line += fmt::format(" reduce({})", to_string(*port.reduction));
    return line;
}

std::string type_line(const TypeVariable& type) {
    if (type.derivation)
        return fmt::format("TYPE {} = {}({})", type.name, type.derivation->rule, type.derivation->source);
    Strings choices;
    for (const ElementType choice : type.choices) choices.emplace_back(to_string(choice));
    return fmt::format("TYPE {} = {}{}", type.name, fmt::join(choices, "|"),
                       type.fallback ? fmt::format(" default({})", to_string(*type.fallback)) : "");
}

std::string parameter_line(const ParameterDeclaration& parameter) {
    std::string line =
        fmt::format("{} {} {}", parameter.takes_edge() ? "+" : "PARAM", type_text(parameter), parameter.name);
    if (!parameter.default_value) return line;
    std::string value = to_string(*parameter.default_value);
    if (parameter.type.is_text()) {
        value = Json(value).dump();
        value.pop_back();
    }
    return fmt::format("{} = {}", line, value);
}

}  // namespace

std::string to_string(Boundary boundary) {
    return boundary == Boundary::closed ? "" : boundary_names().at(static_cast<int>(boundary) - 1);
}

std::string to_string(Reduction reduction) { return reduction_names().at(static_cast<int>(reduction)); }

std::string to_string(const ParameterType& type) {
    using Kind = ParameterType::Kind;
    if (type.is_text()) return type.kind == Kind::path ? "path" : "string";
    return std::string(type.kind == Kind::boolean ? "bool" : to_string(type.number));
}

std::string type_text(const ParameterDeclaration& parameter) {
    return parameter.use == ParameterDeclaration::Use::formula ? "formula" : to_string(parameter.type);
}

std::string scale_text(const AxisDeclaration& axis, const Udop& udop) {
    const auto [numerator, denominator, offset] = axis.scale.value();
    std::string text = split_names(udop)[axis.split_axis];
    if (numerator != 1) text += fmt::format("*{}", numerator);
    if (denominator != 1) text += fmt::format("/{}", denominator);
    return offset == 0 ? text : fmt::format("{}{:+}", text, offset);
}

std::vector<std::string> declaration_lines(const Udop& udop) {
    Strings lines;
    for (const TypeVariable& type : udop.types)
        if (!udop.builtin) lines.push_back(type_line(type));
    for (const PortDeclaration& port : udop.inputs) lines.push_back(port_line('+', port, udop));
    for (const PortDeclaration& port : udop.outputs) lines.push_back(port_line('-', port, udop));
    for (const ParameterDeclaration& parameter : udop.parameters) lines.push_back(parameter_line(parameter));
    if (udop.pack && udop.pack->default_rank)
        lines.push_back(fmt::format("PARAM int {} = {}", udop.pack->rank_name(), *udop.pack->default_rank));
    if (!udop.split.empty()) lines.push_back(fmt::format("SPLIT {}", fmt::join(split_names(udop), " ")));
    if (udop.pure && udop.split.empty()) lines.emplace_back("PURE");
    if (udop.stream) lines.emplace_back("STREAM");
    if (udop.effects) lines.emplace_back("EFFECTS");
    if (udop.flops) lines.push_back("FLOPS " + udop.flops->text());
    return lines;
}

}  // namespace udop
