#include "base/dataflow.hpp"

#include <algorithm>
#include <stdexcept>

namespace udop {

int outermost_loop(const Dataflow& flow, int node) {
    int loop = flow.nodes[node].loop;
    while (loop != none && flow.loops[loop].parent != none) loop = flow.loops[loop].parent;
    return loop;
}

const Value& parameter_value(const Dataflow& flow, const Node& node, std::string_view name) {
    const auto found = std::ranges::find(node.parameters, name, &Parameter::name);
    if (found == node.parameters.end())
        throw std::logic_error(node.name + " has no parameter " + std::string(name));
    return flow.settings[found->setting].value;
}

std::vector<long> fixed_extents(const Node& node) {
    std::vector<long> extents;
    extents.reserve(node.dimensions.size());
    for (const Dimension& dimension : node.dimensions) extents.push_back(dimension.extent.value_or(-1));
    return extents;
}

std::optional<Value> evaluate_over(const Expression& expression, const Node& node,
                                   const std::vector<long>& extents) {
    const Lookup lookup = [&](std::string_view name) -> std::optional<Value> {
        const auto found = std::ranges::find(node.dimensions, name, &Dimension::name);
        if (found == node.dimensions.end()) return std::nullopt;
        const long extent = extents[found - node.dimensions.begin()];
        return extent < 0 ? std::nullopt : std::optional<Value>(extent);
    };
    if (!std::ranges::all_of(expression.names(), [&](const auto& name) { return lookup(name).has_value(); }))
        return std::nullopt;
    return expression.evaluate(lookup);
}

std::optional<Value> evaluate_over(const Expression& expression, const Dataflow& flow, const Node& node,
                                   const std::vector<long>& extents) {
    const Lookup parameter = [&](std::string_view name) -> std::optional<Value> {
        if (std::ranges::find(node.dimensions, name, &Dimension::name) != node.dimensions.end())
            return std::nullopt;
        return parameter_value(flow, node, name);
    };
    return evaluate_over(expression.substitute(parameter), node, extents);
}

const Value& initial_value(const Dataflow& flow, const Link& link) {
    static const Value zero = std::int64_t{0};
    return link.initial == none ? zero : flow.settings[link.initial].value;
}

std::optional<Point> shape_of(const Port& port, const Node& node, const std::vector<long>& extents) {
    Point shape;
    for (const Axis& axis : port.axes) {
        const std::optional<Value> extent = evaluate_over(axis.extent, node, extents);
        if (!extent) return std::nullopt;
        shape.push_back(as_integer(*extent));
    }
    return shape;
}

Point declared_shape(const Port& port, const Node& node) {
    const std::vector<long> extents = fixed_extents(node);
    Point shape;
    for (const Axis& axis : port.axes)
        shape.push_back(as_integer(evaluate_over(axis.extent, node, extents).value_or(0L)));
    return shape;
}

Point split_extents(const Node& node, const std::vector<long>& extents) {
    Point split;
    for (const int dimension : node.split) split.push_back(extents[dimension]);
    return split;
}

}  // namespace udop
