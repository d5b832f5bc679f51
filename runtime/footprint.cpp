#include "runtime/footprint.hpp"

#include <algorithm>
#include <tuple>

namespace udop {
namespace {

bool has_first_worker(const Box& shares) { return shares.begin == Point::filled(shares.rank(), 0); }

std::pair<long, long> scaled(const Axis& axis, long begin, long end) {
    const Scale scale = axis.scale.value_or(Scale{});
    const long first = divide_down(begin * scale.numerator, scale.denominator) + scale.offset;
    return {first, begin >= end ? first : divide_up(end * scale.numerator, scale.denominator) + scale.offset};
}

Box cut(const Node& node, const Stage& stage, const Port& port, const Box& shares, const Point& shape,
        const std::vector<long>& extents = {}) {
    Box box = Box::of_shape(shape);
    for (int index = 0; index < shape.rank(); index++) {
        const Axis& axis = port.axes[index];
        const int split = axis.split_axis;
        if (split == none) continue;
        const Scale scale = axis.scale.value_or(Scale{});
        const std::optional<long> extent =
            axis.scale ? node.dimensions[node.split[split]].extent : shape[index];
        if (!extent) {
            // A producer cannot know a scaled dimension's run-time extent, so the axis stays whole. The
            // consumer adds what the scaled box has past the edges.
            const long now = extents.empty() ? 0 : extents[node.split[split]];
            if (now <= 0) continue;
            box.begin[index] = std::min(scale.offset, 0L);
            box.end[index] =
                std::max(divide_up(now * scale.numerator, scale.denominator) + scale.offset, shape[index]);
            continue;
        }

        const long begin = share_begin(stage, split, *extent, shares.begin[split]);
        const long end = share_begin(stage, split, *extent, shares.end[split]);
        std::tie(box.begin[index], box.end[index]) = scaled(axis, begin, end);
    }
    return box;
}

Box with_halo(Box box, const Port& port, const Point& shape) {
    if (box.empty()) return box;
    for (int index = 0; index < shape.rank(); index++) {
        const Axis& axis = port.axes[index];
        box.begin[index] -= axis.halo + axis.margin;
        box.end[index] += axis.halo + axis.margin;
        if (axis.boundary != Boundary::closed) continue;
        box.begin[index] = std::clamp(box.begin[index], 0L, shape[index]);
        box.end[index] = std::clamp(box.end[index], 0L, shape[index]);
    }
    return box;
}

}  // namespace

Box written_box(const Program& program, PortRef output, const Box& shares, const Point& shape) {
    const Node& node = program.flow.nodes[output.node];
    const Port& port = node.outputs[output.port];
    if (port.reduction) return Box::of_shape(shape);
    return cut(node, program.stages[output.node], port, shares, shape);
}

bool has_open_scale(const Node& node, const Port& input) {
    return std::ranges::any_of(input.axes, [&](const Axis& axis) {
        return axis.scale && !node.dimensions[node.split[axis.split_axis]].extent;
    });
}

Box centre_box(const Program& program, PortRef input, const Box& shares, const Point& shape,
               const std::vector<long>& extents) {
    const Node& node = program.flow.nodes[input.node];
    const Stage& stage = program.stages[input.node];
    const Box box = cut(node, stage, node.inputs[input.port], shares, shape, extents);
    // The first worker calls SHAPE for all, and its answer must not depend on the plan.
    const bool read_by_shape =
        std::ranges::count(stage.shape_inputs, input.port) > 0 && has_first_worker(shares);
    return read_by_shape ? hull(Box::of_shape(shape), box) : box;
}

Box read_box(const Program& program, PortRef input, const Box& shares, const Point& shape,
             const std::vector<long>& extents) {
    const Port& port = program.flow.nodes[input.node].inputs[input.port];
    return with_halo(centre_box(program, input, shares, shape, extents), port, shape);
}

Box reach(const Box& split_box, const Port& input, const Point& shape) {
    Box box = project(split_box, input, shape);
    for (int index = 0; index < shape.rank(); index++)
        std::tie(box.begin[index], box.end[index]) =
            scaled(input.axes[index], box.begin[index], box.end[index]);
    return with_halo(box, input, shape);
}

bool is_cut(const Port& port) {
    return std::ranges::any_of(port.axes, [](const Axis& axis) { return axis.split_axis != none; });
}

Point rim_widths(const Node& node) {
    Point widths = Point::filled(static_cast<int>(node.split.size()), 0);
    for (const Port& output : node.outputs) {
        if (output.border == none) continue;
        for (const Axis& axis : node.inputs[output.border].axes)
            if (axis.split_axis != none) widths[axis.split_axis] = axis.halo;
    }
    return widths;
}

Box inside_rim(const Node& node, const Point& grid) {
    Box inside{rim_widths(node), grid};
    for (int axis = 0; axis < grid.rank(); axis++) inside.end[axis] -= inside.begin[axis];
    return inside;
}

long row_start(const Node& node, const Port& port) {
    if (port.axes.empty() || port.axes.back().split_axis == none || port.axes.back().scale) return 0;
    return rim_widths(node)[port.axes.back().split_axis];
}

Box project(const Box& split_box, const Port& port, const Point& shape) {
    Box box = Box::of_shape(shape);
    for (int index = 0; index < shape.rank(); index++) {
        const int split = port.axes[index].split_axis;
        if (split == none) continue;
        box.begin[index] = split_box.begin[split];
        box.end[index] = split_box.end[split];
    }
    return box;
}

Box split_box_of(const Box& box, const Node& node, const Port& output) {
    Box split_box = Box::of_shape(Point::filled(static_cast<int>(node.split.size()), 0));
    for (int index = 0; index < box.rank(); index++) {
        const int split = output.axes[index].split_axis;
        if (split == none) continue;
        split_box.begin[split] = box.begin[index];
        split_box.end[split] = box.end[index];
    }
    return split_box;
}

}  // namespace udop
