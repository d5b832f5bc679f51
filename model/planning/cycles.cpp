#include "model/planning/cycles.hpp"

#include <optional>
#include <utility>

#include "base/dataflow.hpp"

namespace udop {
namespace {

/// The slowest of the cycles that one arc into each vertex forms.
std::optional<TimedCycle> cycle_among(const std::vector<TimedArc>& arcs, const std::vector<int>& arc_into) {
    const auto before = [&](int vertex) { return arcs[arc_into[vertex]].from; };
    std::optional<TimedCycle> slowest;
    std::vector<int> visitor(arc_into.size(), none);
    for (int start = 0; start < std::ssize(arc_into); start++) {
        int at = start;
        for (; visitor[at] == none && arc_into[at] != none; at = before(at)) visitor[at] = start;
        if (visitor[at] != start) continue;
        std::vector<int> cycle{arc_into[at]};
        for (int back = before(at); back != at; back = before(back)) cycle.push_back(arc_into[back]);
        double seconds = 0;
        double delay = 0;
        for (const int arc : cycle) {
            seconds += arcs[arc].seconds;
            delay += arcs[arc].delay;
        }
        if (!slowest || seconds / delay > slowest->period) slowest = {seconds / delay, std::move(cycle)};
    }
    return slowest;
}

/// Bellman and Ford's search for longest paths, which runs into a cycle if one is slower than `period`.
std::optional<TimedCycle> cycle_slower_than(double period, int vertices, const std::vector<TimedArc>& arcs) {
    std::vector<double> longest(vertices);
    std::vector<int> arc_into(vertices, none);
    for (int pass = 0; pass <= vertices; pass++) {
        bool changed = false;
        for (int index = 0; index < std::ssize(arcs); index++) {
            const TimedArc& arc = arcs[index];
            const double length = longest[arc.from] + arc.seconds - period * arc.delay;
            if (length <= longest[arc.to]) continue;
            longest[arc.to] = length;
            arc_into[arc.to] = index;
            changed = true;
        }
        if (!changed) break;
        if (std::optional<TimedCycle> cycle = cycle_among(arcs, arc_into)) return cycle;
    }
    return std::nullopt;
}

}  // namespace

TimedCycle slowest_cycle(int vertices, const std::vector<TimedArc>& arcs) {
    constexpr double past_rounding = 1 + 1e-9;
    TimedCycle slowest;
    while (true) {
        std::optional<TimedCycle> slower = cycle_slower_than(slowest.period * past_rounding, vertices, arcs);
        if (!slower || !(slower->period > slowest.period)) return slowest;
        slowest = std::move(*slower);
    }
}

}  // namespace udop
