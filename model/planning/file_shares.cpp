#include "model/planning/file_shares.hpp"

#include <filesystem>

#include "model/planning/sizes.hpp"

namespace udop {
namespace {

template <class FileNode>
auto& port_of(FileNode& file) {
    return file.inputs.empty() ? file.outputs.front() : file.inputs.front();
}

/// A device or a pipe takes its bytes in order, from one process.
bool is_plain_file(const Dataflow& flow, const Node& node) {
    const std::string path = to_string(parameter_value(flow, node, "path"));
    std::error_code missing;
    return !path.starts_with("/dev/") && !std::filesystem::is_other(path, missing);
}

bool may_split(const Application& app, int index) {
    const Node& node = app.flow.nodes[index];
    if (node.builtin != Builtin::read_npy && node.builtin != Builtin::write_npy) return false;
    return node.loop == none && !app.origins[index].parallel.workers && !port_of(node).axes.empty() &&
           known_bytes(port_of(node), node) > 0 && is_plain_file(app.flow, node);
}

/// At most so many parts, on the slowest axes that have the points for them.
Point slabs(const Point& extents, long most) {
    Point parts;
    for (const long extent : extents) {
        parts.push_back(std::min(extent, most));
        most /= parts[parts.rank() - 1];
    }
    return parts;
}

}  // namespace

Dataflow with_split_files(const Application& app, const Cluster& cluster) {
    Dataflow flow = app.flow;
    for (int index = 0; index < std::ssize(flow.nodes) && cluster.access.shared_files; index++) {
        if (!may_split(app, index)) continue;
        Node& node = flow.nodes[index];
        std::vector<Axis>& axes = port_of(node).axes;
        // A built-in node has a dimension for each axis, in their order.
        for (int axis = 0; axis < std::ssize(axes) && axis < max_split_rank; axis++) {
            node.split.push_back(axis);
            axes[axis].split_axis = axis;
        }
    }
    return flow;
}

void make_whole(Node& file) {
    file.split.clear();
    for (Axis& axis : port_of(file).axes) axis.split_axis = none;
}

Point parts_beside(const Problem& problem, int file, int link, const Pattern& neighbour) {
    const Link& ends = problem.flow.links[link];
    const Port& port = ends.from.node == file ? problem.flow.nodes[ends.to.node].inputs[ends.to.port]
                                              : problem.flow.nodes[ends.from.node].outputs[ends.from.port];
    Point parts = Point::filled(static_cast<int>(problem.flow.nodes[file].split.size()), 1);
    for (int axis = 0; axis < parts.rank() && neighbour.is_split(); axis++)
        if (const int split = port.axes[axis].split_axis; split != none) parts[axis] = neighbour.parts[split];
    // A hybrid's shares are uneven, but those of a GPU and its cores make an even one together.
    for (int axis = 0; axis < parts.rank() && neighbour.hybrid; axis++)
        parts[axis] = std::max(parts[axis] / (neighbour.hybrid->cpu_workers + 1), 1L);
    return parts;
}

Cost cost_in_shares(const Problem& problem, int file, const Cost& whole, const Point& parts) {
    constexpr double meeting_seconds = 50e-6, call_seconds = 1e-6;
    const long workers = Box::of_shape(parts).volume();
    if (workers == 1) return whole;
    // A share takes a system call for each stretch of the file that it covers.
    const Point extents = likely_split_extents(problem.flow.nodes[file]);
    double stretches = 1;
    double rows = 1;
    for (int axis = 0; axis < parts.rank(); axis++) {
        if (parts[axis] > 1) stretches = rows;
        rows *= static_cast<double>(extents[axis]) / static_cast<double>(parts[axis]);
    }
    return {
        .pattern = {.workers = workers, .parts = parts},
        .seconds = whole.seconds / static_cast<double>(workers) + meeting_seconds + stretches * call_seconds,
        .estimated = true,
        .exact_parts = true};
}

std::vector<Cost> file_splits(const Problem& problem, int file, const Costs& costs) {
    std::vector<Cost> splits;
    const auto add = [&](const Point& parts) {
        const Cost cost = cost_in_shares(problem, file, costs[file].front(), parts);
        if (cost.pattern.is_split() && std::ranges::count(splits, cost.pattern, &Cost::pattern) == 0)
            splits.push_back(cost);
    };
    for (const int link : problem.nodes[file].links_out)
        for (const Cost& cost : costs[problem.flow.links[link].to.node])
            add(parts_beside(problem, file, link, cost.pattern));
    for (const int link : problem.nodes[file].links_in)
        for (const Cost& cost : costs[problem.flow.links[link].from.node])
            add(parts_beside(problem, file, link, cost.pattern));
    const long hosts = std::ssize(problem.hardware.hosts);
    for (long width = 2; width < 2 * hosts; width *= 2)
        add(slabs(likely_split_extents(problem.flow.nodes[file]), std::min(width, hosts)));
    std::ranges::stable_sort(splits, {}, [](const Cost& cost) { return cost.pattern.workers; });
    return splits;
}

}  // namespace udop
