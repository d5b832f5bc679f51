#include "model/planning/layout.hpp"

#include <numeric>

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

Stretch stretch_held(const Axis& axis, const Layout& layout, const Site& site) {
    if (axis.split_axis == none) return {};
    const auto parts = static_cast<double>(layout.pattern->parts[axis.split_axis]);
    return {static_cast<double>(site.shares.begin[axis.split_axis]) / parts,
            static_cast<double>(site.shares.end[axis.split_axis]) / parts};
}

Stretch with_halo(Stretch stretch, const Axis& axis, long extent) {
    const double halo = static_cast<double>(axis.halo) / static_cast<double>(std::max(extent, 1L));
    const Stretch grown{stretch.begin - halo, stretch.end + halo};
    if (axis.boundary != Boundary::periodic) return grown.within({});
    return grown.length() < 1 ? grown : Stretch{};
}

/// The smallest box that holds the shares `first` to `last`, in row-major order.
Box hull_of_run(const Point& parts, long first, long last) {
    const Point from = unravel(first, parts);
    const Point to = unravel(last, parts);
    Box box = Box::of_shape(parts);
    for (int axis = 0; axis < parts.rank(); axis++) {
        box.begin[axis] = from[axis];
        box.end[axis] = to[axis] + 1;
        if (from[axis] != to[axis]) break;
    }
    return box;
}

Layout lay_out(const Pattern& pattern, const std::vector<Worker>& workers) {
    Layout layout{.pattern = &pattern};
    for (long first = 0, end = 0; first < std::ssize(workers); first = end) {
        const Worker& worker = workers[first];
        while (end < std::ssize(workers) && workers[end].host == worker.host &&
               workers[end].gpu == worker.gpu)
            end++;
        const Box shares = pattern.is_split() ? hull_of_run(pattern.parts, first, end - 1) : Box();
        layout.sites.push_back({worker.host, worker.gpu, first, end - first, shares});
    }
    if (!std::ranges::is_sorted(layout.sites, {}, &Site::host))
        std::ranges::stable_sort(layout.sites, {}, &Site::host);
    for (std::size_t site = 0; site < layout.sites.size(); site++)
        if (site == 0 || layout.sites[site].host != layout.sites[site - 1].host) layout.hosts++;
    return layout;
}

/// The copies of a node that are at a site. Every site of a SPLIT node works on every token.
std::pair<long, long> copies_at(const Layout& layout, const Site& site) {
    if (layout.pattern->is_split()) return {0, 1};
    return {site.first_worker, site.first_worker + site.workers};
}

/// The fraction of the stream's tokens that both sites work on. Copy i of p takes the tokens i modulo p.
double tokens_in_common(const Layout& a, const Site& site_a, const Layout& b, const Site& site_b) {
    const long step = std::gcd(a.pattern->copies(), b.pattern->copies());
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

std::vector<Layout> lay_out(const Schedule& schedule) {
    std::vector<Layout> layouts;
    layouts.reserve(schedule.choices.size());
    for (std::size_t node = 0; node < schedule.choices.size(); node++)
        layouts.push_back(lay_out(schedule.choices[node].pattern, schedule.workers[node]));
    return layouts;
}

double Supply::missing(double found) const {
    constexpr double rounding = 1e-12;
    return needed - found > needed * rounding ? needed - found : 0;
}

Supply supply_of(const Problem& problem, const std::vector<Layout>& layouts, int link, const Site& site,
                 Halos halos) {
    const Link& ends = problem.flow.links[link];
    const Port& output = problem.flow.nodes[ends.from.node].outputs[ends.from.port];
    const Port& input = problem.flow.nodes[ends.to.node].inputs[ends.to.port];
    const Layout& producer = layouts[ends.from.node];
    const Layout& consumer = layouts[ends.to.node];

    const auto [first_copy, end_copy] = copies_at(consumer, site);
    Supply supply{static_cast<double>(end_copy - first_copy) /
                  static_cast<double>(consumer.pattern->copies())};
    std::array<Stretch, max_rank> needed;
    for (int axis = 0; axis < std::ssize(input.axes); axis++) {
        Stretch& stretch = needed.at(axis);
        stretch = stretch_held(input.axes[axis], consumer, site);
        if (halos == Halos::counted)
            stretch = with_halo(stretch, input.axes[axis], problem.links[link].shape[axis]);
        supply.needed *= stretch.length();
    }
    for (const Site& source : std::ranges::equal_range(producer.sites, site.host, {}, &Site::host)) {
        double found = tokens_in_common(producer, source, consumer, site);
        for (std::size_t axis = 0; axis < output.axes.size(); axis++)
            found *= needed.at(axis).within(stretch_held(output.axes[axis], producer, source)).length();
        supply.on_host += found;
        if (source.gpu == site.gpu) supply.in_memory += found;
    }
    return supply;
}

double fraction_held(const Port& port, const Layout& layout, const Site& site) {
    double fraction = 1;
    for (const Axis& axis : port.axes) fraction *= stretch_held(axis, layout, site).length();
    return fraction;
}

}  // namespace udop
