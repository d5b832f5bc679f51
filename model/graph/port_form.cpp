#include "model/graph/port_form.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/library/port_syntax.hpp"
#include "model/library/specialise.hpp"

namespace udop {
namespace {

long literal_extent(const Expression& extent) try {
    return extent.names().empty() ? as_integer(extent.evaluate({})) : unknown_extent;
} catch (const Error&) {
    return unknown_extent;
}

}  // namespace

PortForm declared_form(const PortDeclaration& port, const Udop& udop) {
    PortForm form{.any_shape = port.any_shape};
    form.types = port.type ? std::vector{*port.type}
                           : std::ranges::find(udop.types, port.type_variable, &TypeVariable::name)->choices;
    for (const AxisDeclaration& axis : port.axes) form.shape.push_back(literal_extent(axis.extent));
    form.axes = axis_texts(port);
    return form;
}

PortForm declared_form(const ParameterDeclaration& parameter, const Udop& udop) {
    return declared_form(input_for(parameter, udop), {.types = {type_for(parameter)}});
}

PortForm inferred_form(const PortDeclaration& port, const Draft& draft, int node, const Extents& extents) {
    PortForm form = declared_form(port, draft.nodes[node].udop);
    if (const std::optional<ElementType> type = type_of(port, draft.nodes[node])) form.types = {*type};
    form.shape = shape_of(port, draft, node, extents);
    return form;
}

std::string describe(const PortForm& form) {
    constexpr std::size_t most_listed = 7;
    if (form.any_shape && form.axes.empty() && form.types.size() > 1) return "any array";
    std::vector<std::string_view> types;
    for (const ElementType type : form.types) types.push_back(to_string(type));
    std::string text = fmt::format("{}", fmt::join(types, "|"));
    if (types.size() > most_listed) text = fmt::format("{}|…|{}", types.front(), types.back());
    for (std::size_t axis = 0; axis < form.shape.size(); axis++)
        text +=
            fmt::format("[{}]", form.shape[axis] >= 0 ? std::to_string(form.shape[axis]) : form.axes[axis]);
    return text;
}

std::optional<Misfit> find_misfit(const PortForm& given, const PortForm& taken) {
    if (std::ranges::find_first_of(given.types, taken.types) == given.types.end())
        return Misfit{Misfit::Kind::type};
    if (given.any_shape || taken.any_shape) return std::nullopt;
    if (given.shape.size() != taken.shape.size()) return Misfit{Misfit::Kind::rank};
    for (std::size_t axis = 0; axis < given.shape.size(); axis++)
        if (given.shape[axis] >= 0 && taken.shape[axis] >= 0 && given.shape[axis] != taken.shape[axis])
            return Misfit{Misfit::Kind::extent, axis};
    return std::nullopt;
}

}  // namespace udop
