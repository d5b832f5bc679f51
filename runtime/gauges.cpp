#include "runtime/gauges.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/npy.hpp"

namespace udop {
namespace {

using Count = std::optional<double>;

double number_in(const Dataflow& flow, int setting) { return as_real(flow.settings[setting].value); }

Count tokens_in_file(const Dataflow& flow, const Node& node) try {
    if (node.builtin != Builtin::read_npy || !node.stream) return std::nullopt;
    return read_npy_header(to_string(parameter_value(flow, node, "path"))).shape[0];
} catch (const Error&) {
    return std::nullopt;  // The file is on another host.
}

/// The tokens on each output of a gang that fires so often.
Count tokens_out(const Dataflow& flow, const GangLayout& gang, Count firings) {
    const Node& node = flow.nodes[gang.first_node];
    if (node.builtin == Builtin::collect) return 1;
    if (!firings || node.builtin == Builtin::window) return std::nullopt;
    if (node.builtin == Builtin::deal) return *firings / static_cast<double>(node.outputs.size());
    if (node.builtin == Builtin::every)
        return std::ceil(*firings / as_real(parameter_value(flow, node, "n")));
    if (gang.loop == none || flow.loops[gang.loop].every == none) return firings;
    const Loop& loop = flow.loops[gang.loop];
    if (loop.count == none) return std::nullopt;
    return *firings * std::ceil(number_in(flow, loop.count) / number_in(flow, loop.every));
}

/// The most tokens that each gang will work on, where that follows from the counts.
std::vector<Count> expect_firings(const Layout& layout, const DemandGraph& demand) {
    const Dataflow& flow = layout.flow();
    std::vector<Count> expected;
    for (const GangLayout& gang : layout.gangs()) {
        const Node& node = flow.nodes[gang.first_node];
        Count least = tokens_in_file(flow, node);
        const auto limit_to = [&](double count) { least = std::min(least.value_or(count), count); };
        if (const long limit = demand.firing_limit(static_cast<int>(expected.size())); limit != endless)
            limit_to(static_cast<double>(limit));
        if (node.builtin == Builtin::take) limit_to(as_real(parameter_value(flow, node, "n")));
        for (const int index : gang.inputs) {
            const Link& link = flow.links[index];
            const int producer = layout.gang_index(link.from.node);
            if (link.constant || producer >= std::ssize(expected)) continue;
            const double ways = node.builtin == Builtin::merge ? static_cast<double>(node.inputs.size()) : 1;
            if (const Count tokens = tokens_out(flow, layout.gangs()[producer], expected[producer]))
                limit_to((*tokens + static_cast<double>(link.delay)) * ways);
        }
        expected.push_back(least);
    }
    return expected;
}

}  // namespace

Odometer& Gauges::add(int gang, int lane) {
    gauges_.emplace_back(gang, lane, odometers_.emplace_back());
    return odometers_.back();
}

Pulse Gauges::pulse() {
    Pulse pulse;
    for (Gauge& gauge : gauges_) {
        pulse.steps += gauge.odometer.steps_;
        if (gauge.lane == 0 && layout_.gangs()[gauge.gang].lane_hosts[0].front() == host_)
            pulse.meters.push_back(meter_of(gauge));
    }
    return pulse;
}

Meter Gauges::meter_of(Gauge& gauge) {
    if (expected_firings_.empty()) expected_firings_ = expect_firings(layout_, demand_);
    const Dataflow& flow = layout_.flow();
    const GangLayout& gang = layout_.gangs()[gauge.gang];
    const Odometer& odometer = gauge.odometer;
    if (odometer.steps_ == 0 && !odometer.working_) gauge.since_idle = {};

    Meter meter{.name = layout_.name_of(gang),
                .done = static_cast<double>(odometer.firings_),
                .total = expected_firings_[gauge.gang],
                .iteration = odometer.iterations_,
                .seconds = gauge.since_idle.seconds(),
                .has_ended = odometer.ended_};
    if (gang.loop != none && flow.loops[gang.loop].count != none)
        meter.done += static_cast<double>(meter.iteration) / number_in(flow, flow.loops[gang.loop].count);
    meter.done *= gang.lanes();
    if (meter.total) meter.done = std::min(meter.done, *meter.total);
    return meter;
}

std::optional<std::string> Gauges::long_loop(double seconds) {
    for (Gauge& gauge : gauges_) {
        const GangLayout& gang = layout_.gangs()[gauge.gang];
        const bool in_loop = gang.loop != none && gauge.odometer.working_ && !gauge.odometer.ended_;
        const long firing = in_loop ? gauge.odometer.firings_.load() : -1;
        if (std::exchange(gauge.watched_firing, firing) != firing || !in_loop) gauge.on_watched_firing = {};
        if (in_loop && gauge.on_watched_firing.seconds() >= seconds) return layout_.name_of(gang);
    }
    return std::nullopt;
}

}  // namespace udop
