#include "runtime/firing.hpp"

#include <algorithm>

#include "base/requirements.hpp"

namespace udop {
namespace {

std::string describe(const Port& port, const Point& shape) {
    return std::string(to_string(port.type)) + to_string(shape);
}

std::vector<Point> shapes_of(const std::vector<Port>& ports, const Node& node,
                             const std::vector<long>& extents) {
    std::vector<Point> shapes;
    for (const Port& port : ports) {
        const Point& shape = shapes.emplace_back(shape_of(port, node, extents).value());
        if (std::ranges::any_of(shape, [](long extent) { return extent < 0; }))
            throw Error("port '" + port.name + "' would be " + describe(port, shape) +
                        ", with a negative extent");
    }
    return shapes;
}

}  // namespace

void bind_extents(const Node& node, Firing& firing) {
    firing.extents.resize(node.dimensions.size());
    std::ranges::transform(node.dimensions, firing.extents.begin(),
                           [](const Dimension& dimension) { return dimension.extent.value_or(-1); });
    if (std::ranges::count(firing.extents, -1) == 0) return;

    for (std::size_t input = 0; input < node.inputs.size(); input++) {
        const Point& shape = firing.inputs[input]->token.shape;
        for (int axis = 0; axis < shape.rank(); axis++) {
            const std::optional<std::string_view> name = node.inputs[input].axes[axis].extent.as_name();
            if (!name) continue;
            long& extent = firing.extents.at(std::ranges::find(node.dimensions, *name, &Dimension::name) -
                                             node.dimensions.begin());
            if (extent < 0) extent = shape[axis];
        }
    }
}

Shapes resolve_shapes(const Node& node, const std::vector<long>& extents) {
    for (std::size_t dimension = 0; dimension < extents.size(); dimension++) {
        if (extents[dimension] < 0)
            throw Error("its SHAPE function left dimension " + node.dimensions[dimension].name +
                        " unset or negative");
    }
    return {.inputs = shapes_of(node.inputs, node, extents),
            .outputs = shapes_of(node.outputs, node, extents)};
}

void check_inputs(const Node& node, const Firing& firing) {
    for (std::size_t input = 0; input < node.inputs.size(); input++) {
        const Port& port = node.inputs[input];
        const Point& given = firing.inputs[input]->token.shape;
        if (given == firing.shapes.inputs[input]) continue;
        throw Error("input '" + port.name + "' got " + describe(port, given) +
                    ", where its dimensions call for " + describe(port, firing.shapes.inputs[input]));
    }
}

void check_shares(const Dataflow& flow, const Node& node, const Stage& stage,
                  const std::vector<long>& extents) {
    if (Box::of_shape(split_extents(node, extents)).empty()) return;
    for (const Expression& requirement : stage.requirements) {
        if (check_requirements(flow, node, {requirement}, stage.parts, extents) == Verdict::holds) continue;
        std::string message =
            "REQUIRE " + requirement.text() + " of kernel " + stage.kernel + " does not hold for";
        for (std::size_t index = 0; index < extents.size(); index++)
            message += (index > 0 ? ", " : " ") + node.dimensions[index].name + " = " +
                       std::to_string(extents[index]);
        for (const std::string& name : requirement.names()) {
            if (std::ranges::count(node.dimensions, name, &Dimension::name) > 0) continue;
            message += (message.ends_with(" for") ? " " : ", ") + name + " = " +
                       to_string(parameter_value(flow, node, name));
        }
        throw Error(Box::of_shape(stage.parts).volume() > 1 ? message + " cut into " + to_string(stage.parts)
                                                            : message);
    }
}

Point initial_shape(const Node& node, int input, const std::vector<long>& extents) {
    const Port& port = node.inputs[input];
    const std::optional<Point> shape = shape_of(port, node, extents);
    if (!shape) throw Error("nothing gives the shape of the initial token on input '" + port.name + "'");
    return *shape;
}

Error failure_in(const Node& node, const Firing& firing, std::string_view cause) {
    std::string message = "node '" + node.name + "' failed in firing " + std::to_string(firing.index);
    if (node.loop != none) message += ", iteration " + std::to_string(firing.iteration);
    return Error{message.append(": ").append(cause)};
}

}  // namespace udop
