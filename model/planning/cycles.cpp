#include "model/planning/cycles.hpp"

#include <algorithm>
#include <optional>

namespace udop {
namespace {

/// The worst ratio among the cycles that the arcs into each vertex form.
std::optional<double> cycle_among(const std::vector<const Arc*>& arc_into) {
    std::optional<double> worst;
    std::vector<int> visitor(arc_into.size(), -1);
    for (int start = 0; start < std::ssize(arc_into); start++) {
        int at = start;
        for (; visitor[at] < 0 && arc_into[at] != nullptr; at = arc_into[at]->from) visitor[at] = start;
        if (visitor[at] != start) continue;
        Arc total = *arc_into[at];
        for (int back = total.from; back != at; back = arc_into[back]->from) {
            total.seconds += arc_into[back]->seconds;
            total.delay += arc_into[back]->delay;
        }
        worst = std::max(worst.value_or(0), total.seconds / total.delay);
    }
    return worst;
}

/// Bellman and Ford's search for longest paths, which runs into a cycle if one is slower than `period`.
std::optional<double> cycle_slower_than(double period, int vertices, const std::vector<Arc>& arcs) {
    std::vector<double> longest(vertices);
    std::vector<const Arc*> arc_into(vertices);
    for (int pass = 0; pass <= vertices; pass++) {
        bool changed = false;
        for (const Arc& arc : arcs) {
            const double length = longest[arc.from] + arc.seconds - period * arc.delay;
            if (length <= longest[arc.to]) continue;
            longest[arc.to] = length;
            arc_into[arc.to] = &arc;
            changed = true;
        }
        if (!changed) break;
        if (const std::optional<double> ratio = cycle_among(arc_into)) return ratio;
    }
    return std::nullopt;
}

}  // namespace

double slowest_cycle(int vertices, const std::vector<Arc>& arcs) {
    constexpr double past_rounding = 1 + 1e-9;
    double period = 0;
    while (true) {
        const std::optional<double> slower = cycle_slower_than(period * past_rounding, vertices, arcs);
        if (!slower || *slower <= period) return period;
        period = *slower;
    }
}

}  // namespace udop
