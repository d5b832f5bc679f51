#include "base/pass.hpp"

#include <ranges>

namespace udop {
namespace {

void connect_levels(const Dataflow& flow, int first_node, int end_node, Pass& pass) {
    const int nodes = end_node - first_node;
    const auto is_member = [&](PortRef end) { return end.node >= first_node && end.node < end_node; };
    for (const Link& link : flow.links) {
        if (!is_member(link.from) || !is_member(link.to) || link.loop != flow.nodes[first_node].loop)
            continue;
        const int distance = link.to.node - link.from.node + (link.carry ? nodes : 0);
        for (int reader = link.to.node - first_node; reader < std::ssize(pass.levels); reader += nodes)
            if (reader >= distance)
                pass.levels[reader].sources[link.to.port] = {reader - distance, link.from.port};
    }
}

void find_margins(const Dataflow& flow, Pass& pass) {
    for (const Level& reader : std::views::reverse(pass.levels)) {
        for (std::size_t input = 0; input < reader.sources.size(); input++) {
            if (reader.sources[input].is_outside()) continue;
            Point& margin = pass.levels[reader.sources[input].level].margin;
            for (const Axis& axis : flow.nodes[reader.node].inputs[input].axes) {
                const int split = axis.split_axis;
                if (split == none) continue;
                margin[split] = std::max(margin[split], reader.margin[split] + axis.halo);
                pass.wraps[split] |= axis.halo > 0 && axis.boundary == Boundary::periodic;
            }
        }
    }
}

}  // namespace

Pass unroll(const Dataflow& flow, int first_node, int end_node, long iterations) {
    Pass pass;
    for (long iteration = 0; iteration < iterations; iteration++) {
        for (int index = first_node; index < end_node; index++) {
            const Node& node = flow.nodes[index];
            pass.levels.push_back({index, iteration, std::vector<LevelPort>(node.inputs.size()),
                                   Point::filled(static_cast<int>(node.split.size()), 0)});
        }
    }
    connect_levels(flow, first_node, end_node, pass);
    find_margins(flow, pass);
    return pass;
}

Point split_halo(const Node& node, const Port& input) {
    Point halo = Point::filled(static_cast<int>(node.split.size()), 0);
    for (const Axis& axis : input.axes)
        if (axis.split_axis != none) halo[axis.split_axis] = std::max(halo[axis.split_axis], axis.halo);
    return halo;
}

void deepen_halos(Dataflow& flow, int first_node, int end_node, long iterations) {
    const Pass pass = unroll(flow, first_node, end_node, iterations);
    for (const Level& level : pass.levels) {
        for (Port& input : flow.nodes[level.node].inputs) {
            for (Axis& axis : input.axes) {
                if (axis.split_axis == none) continue;
                const Scale scale = axis.scale.value_or(Scale{});
                const long scaled = level.margin[axis.split_axis] * scale.numerator;
                axis.margin = std::max(axis.margin, (scaled + scale.denominator - 1) / scale.denominator);
                // A kernel that does not itself read past this edge cannot tell.
                const bool stays_inside = axis.halo == 0 || axis.boundary == Boundary::closed;
                if (pass.wraps[axis.split_axis] && stays_inside) axis.boundary = Boundary::periodic;
            }
        }
    }
}

}  // namespace udop
