#include "pipeline/stages.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/digraph.hpp"

namespace udop::pipeline {
namespace {

double seconds_of(int part, const Times& times, const Mapping& mapping) {
    const int device = mapping.device_of_part[part];
    return device == none ? times.of_part[part].on_host : times.of_part[part].on_device[device];
}

/// Of the vertices that are ready, one on the last one's device comes first, and then the one with the longest way
/// to the end. The graph has no cycle.
std::vector<int> list_schedule(const Digraph& graph, const std::vector<double>& seconds,
                               const std::vector<int>& devices) {
    std::vector<double> to_end = seconds;
    const std::vector<StrongComponent> sorted = strong_components(graph);
    for (std::size_t place = sorted.size(); place-- > 0;) {
        const int vertex = sorted[place].vertices.front();
        for (const int arc : graph.arcs_out_of[vertex])
            to_end[vertex] = std::max(to_end[vertex], seconds[vertex] + to_end[graph.arcs[arc].to]);
    }
    std::vector<std::size_t> awaited;
    std::set<int> ready;
    for (int vertex = 0; vertex < graph.size(); vertex++)
        if (awaited.emplace_back(graph.arcs_into[vertex].size()) == 0) ready.insert(vertex);
    std::vector<int> order;
    while (!ready.empty()) {
        const int device = order.empty() ? none : devices[order.back()];
        order.push_back(std::ranges::max(
            ready, {}, [&](int vertex) { return std::pair(devices[vertex] == device, to_end[vertex]); }));
        ready.erase(order.back());
        for (const int arc : graph.arcs_out_of[order.back()])
            if (--awaited[graph.arcs[arc].to] == 0) ready.insert(graph.arcs[arc].to);
    }
    return order;
}

/// Each knot's parts, by list scheduling over the edges without a delay.
std::vector<PartList> order_knots(const Dependences& dependences, const Wiring& wiring, const Times& times,
                                  const Mapping& mapping) {
    Digraph parts(wiring.of_part.size());
    for (const Link& link : wiring.links)
        if (link.delay == 0) parts.add({link.from.node, link.to.node});
    std::vector<double> seconds;
    for (int part = 0; part < parts.size(); part++) seconds.push_back(seconds_of(part, times, mapping));
    std::vector<PartList> knots(dependences.knots.size());
    for (const int part : list_schedule(parts, seconds, mapping.device_of_part))
        knots[dependences.knot_of_part[part]].push_back(part);
    return knots;
}

}  // namespace

std::vector<StagePlan> cut_stages(const Dependences& dependences, const Wiring& wiring, const Times& times,
                                  const Mapping& mapping) {
    const std::vector<PartList> knots = order_knots(dependences, wiring, times, mapping);
    Digraph between(knots.size());
    for (const Link& link : wiring.links)
        if (const int from = dependences.knot_of_part[link.from.node],
            to = dependences.knot_of_part[link.to.node];
            from != to)
            between.add({from, to});
    std::vector<int> devices;  // `none` for a knot with state, which has a stage to itself.
    std::vector<double> seconds(knots.size());
    for (std::size_t knot = 0; knot < knots.size(); knot++) {
        devices.push_back(dependences.is_cycle[knot] ? none : mapping.device_of_part[knots[knot].front()]);
        for (const int part : knots[knot]) seconds[knot] += seconds_of(part, times, mapping);
    }

    // A spare copy has the next block queued when the device ends this one.
    constexpr double most_periods = 1.6, spare = 1.5;
    std::vector<StagePlan> stages;
    int device = none;
    for (const int knot : list_schedule(between, seconds, devices)) {
        // A stage ends with the first of its parts to end, so they must all fire equally often.
        if (device == none || devices[knot] != device ||
            dependences.inputs_of_part[knots[knot].front()] !=
                dependences.inputs_of_part[stages.back().parts.front()] ||
            stages.back().seconds + seconds[knot] > most_periods * mapping.period)
            stages.emplace_back();
        device = devices[knot];
        StagePlan& stage = stages.back();
        std::ranges::copy(knots[knot], back_inserter(stage.parts));
        stage.seconds += seconds[knot];
        if (device != none)
            stage.copies = std::clamp(static_cast<int>(std::ceil(spare * stage.seconds / mapping.period)), 1,
                                      most_copies);
    }
    return stages;
}

}  // namespace udop::pipeline
