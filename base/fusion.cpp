#include "base/fusion.hpp"

#include <map>
#include <utility>

#include "base/pass.hpp"

namespace udop {
namespace {

using Obstacle = std::optional<std::string>;

/// Neighbouring nodes, and the links that touch them.
struct NodeRange {
    NodeRange(const Dataflow& graph, int first_node, int end_node)
        : flow(graph), first(first_node), end(end_node), loop(graph.nodes[first_node].loop) {
        for (const Link& link : flow.links) {
            const bool starts_here = holds(link.from), ends_here = holds(link.to);
            const bool stays = starts_here && ends_here && link.loop == loop;
            if (stays) (link.carry ? carries : inner).push_back(&link);
            if (ends_here && !stays) entering.push_back(&link);
            if (starts_here && !stays) leaving.push_back(&link);
        }
    }

    [[nodiscard]] bool holds(PortRef port) const { return port.node >= first && port.node < end; }
    [[nodiscard]] const Port& output(const Link& link) const {
        return flow.nodes[link.from.node].outputs[link.from.port];
    }
    [[nodiscard]] const Port& input(const Link& link) const {
        return flow.nodes[link.to.node].inputs[link.to.port];
    }
    [[nodiscard]] std::string input_name(const Link& link) const {
        return "'" + flow.nodes[link.to.node].name + "." + input(link).name + "'";
    }

    const Dataflow& flow;
    int first;
    int end;
    int loop;
    std::vector<const Link*> inner, carries, entering, leaving;
};

Obstacle node_obstacle(const NodeRange& range, const Node& node) {
    const auto because = [&](const char* reason) { return "node '" + node.name + "' " + reason; };
    if (node.split.empty() || node.builtin) return because("has no SPLIT");
    if (node.effects || node.outputs.empty()) return because("has effects");
    if (node.inputs.empty()) return because("is a source");
    if (node.loop != range.loop)
        return "nodes '" + range.flow.nodes[range.first].name + "' and '" + node.name +
               "' are not in the same loop";
    if (node.split.size() != range.flow.nodes[range.first].split.size()) return because("is on another grid");
    for (const Port& input : node.inputs)
        for (const Axis& axis : input.axes)
            if (axis.scale && !node.dimensions[node.split[axis.split_axis]].extent)
                return because("scales an extent that is not fixed");
    return std::nullopt;
}

Obstacle link_obstacle(const NodeRange& range, const Link& link) {
    const auto because = [&](const char* reason) { return range.input_name(link) + " " + reason; };
    const Port& output = range.output(link);
    if (link.delay > 0 || link.constant) return because("has a delayed or constant edge");
    if (output.reduction) return because("needs a reduction over the whole grid");
    for (std::size_t index = 0; index < output.axes.size(); index++) {
        const Axis& axis = range.input(link).axes[index];
        if (axis.scale || axis.split_axis != output.axes[index].split_axis)
            return because("is cut in another way than what feeds it");
        const Node& reader = range.flow.nodes[link.to.node];
        if (link.carry && axis.split_axis == none &&
            !evaluate_over(axis.extent, reader, fixed_extents(reader)))
            return because("may change its shape from one iteration to the next");
    }
    return std::nullopt;
}

/// Edges show that nodes share a grid, even where only a firing gives its extents.
Obstacle grid_obstacle(const NodeRange& range) {
    std::vector<bool> shares_grid;
    const auto grid_of = [&](int node) {
        return split_extents(range.flow.nodes[node], fixed_extents(range.flow.nodes[node]));
    };
    const bool is_fixed = std::ranges::count(grid_of(range.first), -1) == 0;
    for (int node = range.first; node < range.end; node++)
        shares_grid.push_back(node == range.first || (is_fixed && grid_of(node) == grid_of(range.first)));
    for (bool has_spread = true; std::exchange(has_spread, false);) {
        for (const Link* link : range.inner) {
            const int from = link->from.node - range.first, to = link->to.node - range.first;
            if (shares_grid[from] == shares_grid[to]) continue;
            shares_grid[from] = shares_grid[to] = true;
            has_spread = true;
        }
    }
    const auto stranger = std::find(shares_grid.begin(), shares_grid.end(), false);
    if (stranger == shares_grid.end()) return std::nullopt;
    return "node '" + range.flow.nodes[range.first + (stranger - shares_grid.begin())].name +
           "' is on another grid";
}

/// An array inside a pass has one set of points past its edges, which all its readers share.
Obstacle boundary_obstacle(const NodeRange& range, const std::vector<const Link*>& links, const Pass& pass) {
    const auto reads_outside = [](const Axis& axis) {
        return axis.halo > 0 && axis.boundary != Boundary::closed;
    };
    std::map<std::pair<PortRef, int>, Boundary> modes;
    for (const Link* link : links)
        for (const Axis& axis : range.input(*link).axes)
            if (reads_outside(axis) &&
                modes.try_emplace({link->from, axis.split_axis}, axis.boundary).first->second !=
                    axis.boundary)
                return range.input_name(*link) +
                       " has another boundary mode than an input with the same array";

    for (int node = range.first; node < range.end; node++)
        for (const Port& input : range.flow.nodes[node].inputs)
            for (const Axis& axis : input.axes)
                if (axis.split_axis != none && pass.wraps[axis.split_axis] &&
                    (axis.scale || (reads_outside(axis) && axis.boundary != Boundary::periodic)))
                    return "'" + range.flow.nodes[node].name + "." + input.name +
                           "' is not periodic where another input is";
    return std::nullopt;
}

/// Fused nodes take their inputs together, so a gap or an end on one shows on all their outputs. It must anyway.
Obstacle stream_obstacle(const NodeRange& range) {
    const auto starts_at = [](int node) {
        return [node](const Link* link) { return link->from.node == node; };
    };
    for (const Link* entry : range.entering) {
        std::vector<bool> reached(range.end - range.first);
        reached[entry->to.node - range.first] = true;
        for (int node = entry->to.node; node < range.end; node++)
            for (const Link* link : range.inner)
                if (link->from.node == node && reached[node - range.first])
                    reached[link->to.node - range.first] = true;
        for (int node = range.first; node < range.end; node++) {
            const bool is_last = std::ranges::any_of(range.leaving, starts_at(node)) ||
                                 std::ranges::none_of(range.inner, starts_at(node));
            if (is_last && !reached[node - range.first])
                return "node '" + range.flow.nodes[node].name + "' does not wait for " +
                       range.input_name(*entry);
        }
    }
    return std::nullopt;
}

Obstacle once_obstacle(const NodeRange& range) {
    for (int node = range.first; node < range.end; node++) {
        const auto is_constant = [&](const Link* link) {
            return link->to.node == node && link->constant && link->loop == range.loop;
        };
        if (std::ranges::count_if(range.entering, is_constant) == std::ssize(range.flow.nodes[node].inputs))
            return "node '" + range.flow.nodes[node].name + "' fires only once";
    }
    return std::nullopt;
}

Obstacle pass_obstacle(const NodeRange& range, long iterations) {
    for (int node = range.first; node < range.end; node++)
        if (Obstacle obstacle = node_obstacle(range, range.flow.nodes[node])) return obstacle;
    std::vector<const Link*> links = range.inner;
    if (iterations > 1) links.insert(links.end(), range.carries.begin(), range.carries.end());
    for (const Link* link : links)
        if (Obstacle obstacle = link_obstacle(range, *link)) return obstacle;
    if (Obstacle obstacle = grid_obstacle(range)) return obstacle;
    if (Obstacle obstacle = once_obstacle(range)) return obstacle;
    return boundary_obstacle(range, links, unroll(range.flow, range.first, range.end, iterations));
}

bool has_uneven_rates(const Dataflow& flow) {
    const auto is_uneven = [](const Node& node) {
        return node.builtin && node.builtin != Builtin::read_npy && node.builtin != Builtin::write_npy;
    };
    return std::ranges::any_of(flow.nodes, is_uneven) ||
           std::ranges::any_of(flow.loops, [](const Loop& loop) { return loop.every != none; });
}

/// Where rates differ, a graph may need the room of the queues that a fusion does away with, and of their readers.
void move_queues_outside(Dataflow& flow, const Fusion& fusion) {
    const NodeRange range(flow, fusion.first_node, fusion.end_node);
    long room = 0;
    for (const Link* link : range.inner) room += link->capacity + 1;
    for (Link& link : flow.links)
        if (range.holds(link.to) != range.holds(link.from))
            link.capacity = std::min(link.capacity + room, unbounded);
}

}  // namespace

Obstacle fusion_obstacle(const Dataflow& flow, int first_node, int end_node) {
    const NodeRange range(flow, first_node, end_node);
    if (Obstacle obstacle = pass_obstacle(range, 1)) return obstacle;
    return range.loop == none ? stream_obstacle(range) : std::nullopt;
}

Obstacle time_tiling_obstacle(const Dataflow& flow, int loop) {
    const NodeRange range(flow, flow.loops[loop].first_node, flow.loops[loop].end_node);
    if (range.loop != loop) return "node '" + flow.nodes[range.first].name + "' is in an inner loop";
    return pass_obstacle(range, 2);
}

Obstacle fusion_obstacle(const Node& node, const Stage& stage) {
    const auto because = [&](const char* reason) {
        return "the kernel of node '" + node.name + "' " + reason;
    };
    if (std::ranges::any_of(stage.workers, [](const Worker& worker) { return worker.gpu != none; }))
        return because("runs on a GPU");
    if (stage.has_shape) return because("has a SHAPE function");
    if (stage.writes_label) return because("sets the label");
    if (stage.steps > 1) return because("has STEPS");
    return std::nullopt;
}

long usable_steps(const Dataflow& flow, int node, long declared) {
    const Node& stepper = flow.nodes[node];
    if (declared <= 1 || stepper.loop == none) return 1;
    const Loop& loop = flow.loops[stepper.loop];
    if (loop.until || loop.end_node - loop.first_node > 1) return 1;

    const NodeRange range(flow, node, node + 1);
    if (!range.inner.empty() || boundary_obstacle(range, {}, unroll(flow, node, node + 1, 2))) return 1;
    std::multimap<int, int> targets;
    for (const Link* carry : range.carries) {
        if (!stepper.split.empty() && link_obstacle(range, *carry)) return 1;
        targets.emplace(carry->from.port, carry->to.port);
    }
    // The runtime copies a rim once for each call, so no step may change that of the input.
    const auto keeps_rim = [&](int input) {
        return std::ranges::any_of(targets, [&](const auto& target) {
            return target.second == input && stepper.outputs[target.first].border == input;
        });
    };
    int last_target = none;
    for (int output = 0; output < std::ssize(stepper.outputs); output++) {
        const Port& port = stepper.outputs[output];
        if (targets.count(output) != (port.reduction ? 0 : 1)) return 1;
        if (port.reduction) continue;
        const int target = targets.find(output)->second;
        if (target <= last_target || (port.border != none && !keeps_rim(port.border))) return 1;
        last_target = target;
    }
    return declared;
}

Program with_room_for_passes(Program program) {
    Dataflow& flow = program.flow;
    for (int node = 0; node < std::ssize(program.stages); node++)
        if (program.stages[node].steps > 1) deepen_halos(flow, node, node + 1, program.stages[node].steps);
    const bool needs_queues = has_uneven_rates(flow);
    for (const Fusion& fusion : program.fusions) {
        deepen_halos(flow, fusion.first_node, fusion.end_node, fusion.tiling.depth);
        if (needs_queues && flow.nodes[fusion.first_node].loop == none) move_queues_outside(flow, fusion);
    }
    return program;
}

}  // namespace udop
