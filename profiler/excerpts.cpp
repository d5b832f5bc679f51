#include "profiler/excerpts.hpp"

#include <limits>
#include <map>
#include <numeric>

#include "model/planning/sizes.hpp"
#include "model/planning/splits.hpp"
#include "profiler/estimates.hpp"

namespace udop {
namespace {

constexpr double mebibyte = 1 << 20;

/// The box of shares that a host with so many seats takes: the largest that tiles the parts.
Point parts_on_one_host(const Point& parts, long seats) {
    Point local = parts;
    for (int axis = parts.rank() - 1; axis >= 0; axis--) {
        local[axis] = std::min(parts[axis], seats);
        seats /= local[axis];
    }
    return local;
}

/// The rim that a kernel with `border` leaves out. A share in the middle of the grid has none.
long rim_of(const Node& node, int split_axis) {
    for (const Port& output : node.outputs)
        if (output.border != none)
            for (const Axis& axis : node.inputs[output.border].axes)
                if (axis.split_axis == split_axis) return axis.halo;
    return 0;
}

/// Beyond the caches, a share's time is in proportion to its points, so larger ones need not be run.
double most_bytes(const Probe& probe, const Machine& machine) {
    const auto seats = static_cast<double>(probe.seats);
    double bytes = std::min(excerpt_budget(machine), std::max(512 * mebibyte, 32 * mebibyte * seats));
    if (probe.pattern.on_gpu())
        for (const Gpu& gpu : machine.gpus)
            if (gpu.memory) bytes = std::min(bytes, static_cast<double>(*gpu.memory) * usable_memory * seats);
    return bytes;
}

std::optional<Probe> excerpt_of(const Dataflow& flow, const Node& node, const Pattern& pattern,
                                const Machine& machine) {
    constexpr double longest_seconds = 0.1;
    const Point local = parts_on_one_host(pattern.parts, seats_for(pattern, machine));
    const long seats = Box::of_shape(local).volume();
    Probe probe{.pattern = {pattern.kernel, seats, local}, .seats = seats};

    const Point whole = split_extents(node, fixed_extents(node));
    Point share = whole;
    for (int axis = 0; axis < share.rank(); axis++)
        share[axis] = (whole[axis] + pattern.parts[axis] - 1) / pattern.parts[axis];
    const auto extents_of = [&](Point extents) {
        for (int axis = 0; axis < extents.rank(); axis++)
            extents[axis] = std::min(extents[axis] * local[axis] + 2 * rim_of(node, axis), whole[axis]);
        return extents;
    };
    const auto is_allowed = [&](const Point& shape) {
        return check_requirements(flow, cut_down(node, extents_of(shape)), *pattern.kernel, local) ==
               Verdict::holds;
    };
    const auto fits = [&] {
        return bytes_of(cut_down(node, extents_of(share))) <= most_bytes(probe, machine);
    };
    const auto is_quick = [&] {
        return modelled_seconds(flow, cut_down(node, extents_of(share)), pattern.kernel->target) <=
               longest_seconds * static_cast<double>(seats);
    };

    // Slow axes are halved first, since the length of a row decides how well it is vectorised and cached.
    constexpr long thinnest = 8;
    double scale = 1;
    for (int axis = 0; axis < share.rank(); axis++) {
        while (share[axis] >= 2 * thinnest && !(fits() && is_quick())) {
            Point half = share;
            half[axis] /= 2;
            if (!is_allowed(half)) break;
            scale *= static_cast<double>(share[axis]) / static_cast<double>(half[axis]);
            share = half;
        }
    }
    if (!fits() || !is_allowed(share)) return std::nullopt;
    probe.excerpt = {extents_of(share), pattern.is_split() ? pattern.workers : 1, scale};
    return probe;
}

/// The one that just fills the host, the widest, and one between. The others are interpolated.
std::vector<const Pattern*> a_few_of(std::vector<const Pattern*> patterns, const Machine& machine) {
    std::ranges::stable_sort(patterns, {}, &Pattern::workers);
    std::size_t first = 0;
    while (first + 1 < patterns.size() &&
           patterns[first + 1]->workers <= seats_for(*patterns[first], machine))
        first++;
    const std::size_t last = patterns.size() - 1;
    std::vector<const Pattern*> few{patterns[first], patterns[std::midpoint(first, last)], patterns[last]};
    few.erase(std::ranges::unique(few).begin(), few.end());
    if (!few.front()->is_split()) few.resize(1);
    return few;
}

/// The fields of a stack fight over cache sets in a dense token. A halo past the edge has the runtime copy them
/// into a block like a kernel's output.
void force_staggering(Port& input) {
    const auto cut =
        std::ranges::find_if(input.axes, [](const Axis& axis) { return axis.split_axis != none; });
    const bool has_halo = std::ranges::any_of(input.axes, [](const Axis& axis) { return axis.halo > 0; });
    if (cut == input.axes.begin() || cut == input.axes.end() || has_halo) return;
    cut->halo = 1;
    cut->boundary = Boundary::zero;
}

}  // namespace

long seats_for(const Pattern& pattern, const Machine& machine) {
    return pattern.on_gpu() ? std::min<long>(devices_of(machine, pattern.kernel->target), machine.cores)
                            : machine.cores;
}

void add_excerpts(const Dataflow& flow, const Node& node, const std::vector<Pattern>& patterns,
                  const Machine& machine, std::vector<Probe>& probes) {
    if (!node.pure || node.stream || std::ranges::any_of(fixed_extents(node), [](long n) { return n <= 0; }))
        return;
    std::vector<const Kernel*> kernels;
    std::map<const Kernel*, std::vector<const Pattern*>> untimed;
    for (const Pattern& pattern : patterns) {
        const bool is_timed = std::ranges::any_of(probes, [&](const Probe& probe) {
            return probe.pattern.kernel == pattern.kernel &&
                   (!pattern.is_split() || probe.seats == pattern.workers);
        });
        if (is_timed || seats_for(pattern, machine) == 0 || pattern.kernel->shape) continue;
        if (!untimed.contains(pattern.kernel)) kernels.push_back(pattern.kernel);
        untimed[pattern.kernel].push_back(&pattern);
    }
    for (const Kernel* kernel : kernels)
        for (const Pattern* pattern : a_few_of(untimed[kernel], machine))
            if (std::optional<Probe> probe = excerpt_of(flow, node, *pattern, machine))
                probes.push_back(*probe);
}

Node cut_down(Node node, const Point& extents) {
    for (int axis = 0; axis < extents.rank(); axis++)
        node.dimensions[node.split[axis]].extent = extents[axis];
    node.loop = none;
    node.count = none;
    return node;
}

double bytes_of(const Node& node) {
    const Point whole = Point::filled(max_split_rank, 1);
    return known_share_bytes(node.inputs, node, whole) + known_share_bytes(node.outputs, node, whole);
}

double excerpt_budget(const Machine& machine) {
    // An input is filled, and may then be copied into a block with halos.
    return static_cast<double>(machine.memory) * usable_memory / 2;
}

void add_isolated(Dataflow& flow, Node node) {
    // One is a safe divisor, and an index into nearly any table.
    const auto one = static_cast<int>(flow.settings.size());
    flow.settings.push_back({.name = node.name + ".made_up", .value = std::int64_t{1}});

    // An initial token would be filled afresh for each repeat, so an Every node passes it on as a real one.
    const auto consumer = static_cast<int>(flow.nodes.size() + 2 * node.inputs.size());
    for (int port = 0; port < std::ssize(node.inputs); port++) {
        Port& input = node.inputs[port];
        Port plain{.name = "out", .type = input.type};
        for (const long extent : declared_shape(input, node))
            plain.axes.push_back({.extent = Expression(extent)});
        const auto source = static_cast<int>(flow.nodes.size());
        const std::string name = node.name + "." + input.name;
        flow.nodes.push_back({.name = name + ".idle", .outputs = {plain}});
        flow.nodes.push_back({.name = name,
                              .builtin = Builtin::every,
                              .inputs = {plain},
                              .outputs = {plain},
                              .parameters = {{"n", one}}});
        flow.links.push_back({.from = {source, 0}, .to = {source + 1, 0}, .delay = 1, .initial = one});
        flow.links.push_back({.from = {source + 1, 0}, .to = {consumer, port}});
        force_staggering(input);
    }
    flow.nodes.push_back(std::move(node));
}

}  // namespace udop
