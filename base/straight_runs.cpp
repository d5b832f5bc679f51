#include "base/straight_runs.hpp"

#include <algorithm>
#include <utility>

namespace udop {
namespace {

bool fits_a_slot(const Port& port, const Node& node) {
    const std::optional<long> bytes = checked_bytes(declared_shape(port, node), size_of(port.type));
    const auto is_plain = [](const Axis& axis) { return axis.halo == 0 && !axis.scale; };
    return bytes && *bytes > 0 && *bytes <= most_small_bytes && !port.reduction && port.border == none &&
           std::ranges::all_of(port.axes, is_plain);
}

bool has_one_plain_worker(const Stage& stage) {
    return stage.workers.size() == 1 && stage.workers.front().gpu == none && !stage.has_shape &&
           stage.requirements.empty();
}

std::vector<bool> nodes_called_straight(const Program& program, const std::vector<int>& left_out) {
    const Dataflow& flow = program.flow;
    std::vector<bool> straight(flow.nodes.size());
    for (std::size_t node = 0; node < straight.size(); node++)
        straight[node] = has_one_plain_worker(program.stages[node]) && suits_straight_calls(flow.nodes[node]);
    for (const Fusion& fusion : program.fusions)
        std::fill(straight.begin() + fusion.first_node, straight.begin() + fusion.end_node, false);
    for (const int node : left_out) straight[node] = false;
    return straight;
}

/// For each node, the first of its run, or `none`. A node starts a run if nothing else can, or anything outside
/// the run would feed it. That may in turn cut off others.
std::vector<int> first_of_each_run(const Program& program, const std::vector<bool>& straight) {
    const Dataflow& flow = program.flow;
    std::vector<int> feeder(straight.size(), none);
    std::vector<bool> starts(straight.size());
    for (const Link& link : flow.links) {
        const int from = link.from.node;
        const int to = link.to.node;
        if (!straight[to]) continue;
        if (!straight[from] || link.constant || !suits_a_ring(flow, link) ||
            program.stages[from].workers != program.stages[to].workers || (link.delay == 0 && from > to))
            starts[to] = true;
        if (link.delay == 0) feeder[to] = from;
    }

    std::vector<int> first(straight.size(), none);
    for (bool changed = true; std::exchange(changed, false);) {
        for (int node = 0; node < std::ssize(first); node++)
            if (straight[node])
                first[node] = starts[node] || feeder[node] == none ? node : first[feeder[node]];
        for (const Link& link : flow.links) {
            const int to = link.to.node;
            if (straight[to] && first[to] != to && first[to] != first[link.from.node])
                changed = starts[to] = true;
        }
    }
    return first;
}

}  // namespace

bool suits_straight_calls(const Node& node) {
    const bool has_kernel =
        !node.builtin || node.builtin == Builtin::read_npy || node.builtin == Builtin::write_npy;
    const auto is_fixed = [](const Dimension& dimension) { return dimension.extent.has_value(); };
    const auto fits = [&](const Port& port) { return fits_a_slot(port, node); };
    return has_kernel && node.loop == none && std::ranges::all_of(node.dimensions, is_fixed) &&
           !Box::of_shape(split_extents(node, fixed_extents(node))).empty() &&
           std::ranges::all_of(node.inputs, fits) && std::ranges::all_of(node.outputs, fits);
}

bool suits_a_ring(const Dataflow& flow, const Link& link) {
    constexpr long most_tokens = 4096;
    const Node& from = flow.nodes[link.from.node];
    const Node& to = flow.nodes[link.to.node];
    return std::max(link.capacity, link.delay) <= most_tokens &&
           declared_shape(from.outputs[link.from.port], from) == declared_shape(to.inputs[link.to.port], to);
}

std::vector<StraightRun> straight_runs(const Program& program, const std::vector<int>& left_out) {
    const std::vector<int> first = first_of_each_run(program, nodes_called_straight(program, left_out));
    std::vector<StraightRun> runs;
    std::vector<std::size_t> run_of(first.size());
    for (int node = 0; node < std::ssize(first); node++) {
        if (first[node] == node) {
            run_of[node] = runs.size();
            runs.push_back({program.stages[node].workers.front()});
        }
        if (first[node] != none) runs[run_of[first[node]]].nodes.push_back(node);
    }
    return runs;
}

std::string name_of(const StraightRun& run, const Dataflow& flow) {
    std::string name;
    for (const int node : run.nodes) name.append(name.empty() ? "" : ", ").append(flow.nodes[node].name);
    return name;
}

}  // namespace udop
