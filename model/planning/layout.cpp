#include "model/planning/layout.hpp"

#include <numeric>

#include "model/planning/tiles.hpp"

namespace udop {
namespace {

/// A stretch of one axis, which runs from 0 to 1. With fractions, guessed extents do no harm.
struct Stretch {
    double begin = 0;
    double end = 1;

    [[nodiscard]] double length() const { return std::max(end - begin, 0.0); }
    [[nodiscard]] Stretch within(Stretch other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
};

Stretch stretch_held(const Axis& axis, const NodeLayout& layout, const NodeSite& site) {
    if (axis.split_axis == none || !layout.pattern->is_split()) return {};
    if (axis.split_axis == 0 && layout.pattern->hybrid) {
        const std::vector<long>& cuts = layout.pattern->hybrid->cuts;
        const auto extent = static_cast<double>(cuts.back());
        return {static_cast<double>(cuts[site.shares.begin[0]]) / extent,
                static_cast<double>(cuts[site.shares.end[0]]) / extent};
    }
    const auto parts = static_cast<double>(layout.pattern->parts[axis.split_axis]);
    return {static_cast<double>(site.shares.begin[axis.split_axis]) / parts,
            static_cast<double>(site.shares.end[axis.split_axis]) / parts};
}

Stretch with_halo(Stretch stretch, const Axis& axis, long margin, long extent) {
    const double halo = static_cast<double>(axis.halo + margin) / static_cast<double>(std::max(extent, 1L));
    const Stretch grown{stretch.begin - halo, stretch.end + halo};
    if (axis.boundary != Boundary::periodic) return grown.within({});
    return grown.length() < 1 ? grown : Stretch{};
}

/// The largest box of shares that starts with share `first` and ends before share `end`, in row-major order.
Box first_box_of_run(const Point& parts, long first, long end) {
    Box box{unravel(first, parts), {}};
    box.end = box.begin;
    for (int axis = 0; axis < parts.rank(); axis++) box.end[axis]++;
    long layer = 1;
    for (int axis = parts.rank() - 1; axis >= 0; axis--) {
        box.end[axis] = std::min(parts[axis], box.begin[axis] + (end - first) / layer);
        if (box.extent(axis) < parts[axis]) break;
        layer *= parts[axis];
    }
    return box;
}

/// The copies of a node that are at a site. Every site of a SPLIT node works on every token.
std::pair<long, long> copies_at(const NodeLayout& layout, const NodeSite& site) {
    if (layout.pattern->is_split()) return {0, 1};
    return {site.first_worker, site.first_worker + site.workers};
}

/// The fraction of the stream's tokens that both sites work on. Copy i of p takes the tokens i modulo p.
double tokens_in_common(const NodeLayout& a, const NodeSite& site_a, const NodeLayout& b,
                        const NodeSite& site_b) {
    const long step = std::gcd(a.pattern->copies(), b.pattern->copies());
    if (a.pattern->copies() == 1 && b.pattern->copies() == 1) return 1;
    const auto [first_a, end_a] = copies_at(a, site_a);
    const auto [first_b, end_b] = copies_at(b, site_b);
    const auto below = [step](long end, long residue) { return (end - residue + step - 1) / step; };
    long pairs = 0;
    for (long copy = first_a; copy < end_a; copy++)
        pairs += below(end_b, copy % step) - below(first_b, copy % step);
    return static_cast<double>(pairs) /
           static_cast<double>(std::lcm(a.pattern->copies(), b.pattern->copies()));
}

}  // namespace

NodeLayout lay_out(const Cost& cost, const std::vector<Worker>& workers) {
    const Pattern& pattern = cost.pattern;
    NodeLayout layout{.pattern = &pattern, .workers = &workers, .cost = &cost};
    for (long first = 0, end = 0; first < std::ssize(workers); first += layout.sites.back().workers) {
        const Worker& worker = workers[first];
        while (end < std::ssize(workers) && workers[end].host == worker.host &&
               workers[end].gpu == worker.gpu)
            end++;
        const Box shares = pattern.is_split() ? first_box_of_run(pattern.parts, first, end) : Box();
        layout.sites.push_back(
            {worker.host, worker.gpu, first, pattern.is_split() ? shares.volume() : end - first, shares});
    }
    if (!std::ranges::is_sorted(layout.sites, {}, &NodeSite::host))
        std::ranges::sort(layout.sites, {},
                          [](const NodeSite& site) { return std::pair(site.host, site.first_worker); });
    for (std::size_t site = 0; site < layout.sites.size(); site++)
        if (site == 0 || layout.sites[site].host != layout.sites[site - 1].host) layout.hosts++;
    return layout;
}

double seconds_on(const Hardware& hardware, const Cost& cost, const std::vector<Worker>& workers) {
    double seconds = cost.seconds;
    if (cost.group_seconds.empty()) return seconds;
    for (const Worker& worker : workers)
        seconds = std::max(seconds, cost.group_seconds[hardware.hosts[worker.host].group_index]);
    return seconds;
}

std::vector<NodeLayout> lay_out(const Schedule& schedule) {
    std::vector<NodeLayout> layouts;
    layouts.reserve(schedule.choices.size());
    for (std::size_t node = 0; node < schedule.choices.size(); node++)
        layouts.push_back(lay_out(schedule.choices[node], schedule.workers[node]));
    return layouts;
}

std::optional<Fusion> pass_of(const Problem& problem, int node, const NodeLayout& layout) {
    if (const Fusion* fusion = layout.fusion()) return *fusion;
    if (!problem.nodes[node].may_step) return std::nullopt;
    const auto steps_of = [](const Kernel* kernel) { return kernel->shape ? 1 : kernel->steps; };
    const Pattern& pattern = *layout.pattern;
    const long steps = std::min(steps_of(pattern.kernel),
                                steps_of(pattern.hybrid ? pattern.hybrid->cpu_kernel : pattern.kernel));
    return steps > 1 ? std::optional(Fusion{node, node + 1, {.depth = steps}}) : std::nullopt;
}

bool stays_in_fusion(const Dataflow& flow, const Link& link, const NodeLayout& end) {
    const Fusion* fusion = end.fusion();
    return fusion != nullptr && fusion->first_node <= link.from.node && link.from.node < link.to.node &&
           link.to.node < fusion->end_node && !link.carry && link.loop == flow.nodes[link.to.node].loop;
}

double Supply::missing(double found) const {
    constexpr double rounding = 1e-12;
    return needed - found > needed * rounding ? needed - found : 0;
}

Supply supply_of(const Problem& problem, const std::vector<NodeLayout>& layouts, int link,
                 const NodeSite& site, Halos halos) {
    const Link& ends = problem.flow.links[link];
    return supply_of(problem, link, layouts[ends.from.node], layouts[ends.to.node], site, halos);
}

Supply supply_of(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer,
                 const NodeSite& site, Halos halos) {
    const Link& ends = problem.flow.links[link];
    const Port& output = problem.flow.nodes[ends.from.node].outputs[ends.from.port];
    const Port& input = problem.flow.nodes[ends.to.node].inputs[ends.to.port];

    const auto [first_copy, end_copy] = copies_at(consumer, site);
    Supply supply{static_cast<double>(end_copy - first_copy) /
                  static_cast<double>(consumer.pattern->copies())};
    std::array<Stretch, max_rank> needed;
    const std::optional<Fusion> pass = pass_of(problem, ends.to.node, consumer);
    for (int axis = 0; axis < std::ssize(input.axes); axis++) {
        Stretch& stretch = needed.at(axis);
        stretch = stretch_held(input.axes[axis], consumer, site);
        if (halos == Halos::counted) {
            const int split_axis = input.axes[axis].split_axis;
            const long margin =
                pass && split_axis != none ? pass_margin(problem.flow, *pass, ends.to.node, split_axis) : 0;
            stretch = with_halo(stretch, input.axes[axis], margin, problem.links[link].shape[axis]);
        }
        supply.needed *= stretch.length();
    }
    for (const NodeSite& source : std::ranges::equal_range(producer.sites, site.host, {}, &NodeSite::host)) {
        double found = tokens_in_common(producer, source, consumer, site);
        for (std::size_t axis = 0; axis < output.axes.size(); axis++)
            found *= needed.at(axis).within(stretch_held(output.axes[axis], producer, source)).length();
        supply.on_host += found;
        if (source.gpu == site.gpu &&
            (site.gpu == none || producer.pattern->kernel->target == consumer.pattern->kernel->target))
            supply.in_memory += found;
    }
    return supply;
}

double fraction_held(const Port& port, const NodeLayout& layout, const NodeSite& site) {
    double fraction = 1;
    for (const Axis& axis : port.axes) fraction *= stretch_held(axis, layout, site).length();
    return fraction;
}

}  // namespace udop
