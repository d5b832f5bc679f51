#include "explainer/limits.hpp"

#include <fmt/format.h>

#include <map>

#include "embedder/flows.hpp"
#include "embedder/switch_tree.hpp"
#include "explainer/wording.hpp"
#include "model/planning/cycles.hpp"

namespace udop {
namespace {

using Kind = Limit::Kind;

/// The seconds of several things of one kind.
template <class Key>
class Ledger {
public:
    void add(const Key& key, double seconds) { seconds_[key] += seconds; }

    /// `describe` gives the name and the loads of the busiest.
    template <class Describer>
    void report(Kind kind, std::vector<Limit>& limits, const Describer& describe) const {
        constexpr double nearly = 0.99;
        if (seconds_.empty()) return;
        const auto& [key, most] = *std::ranges::max_element(seconds_, {}, &Entry::second);
        Limit limit{.kind = kind, .seconds = most, .as_busy = -1};
        for (const Entry& entry : seconds_) limit.as_busy += entry.second >= limit.seconds * nearly ? 1 : 0;
        describe(key, limit);
        limits.push_back(std::move(limit));
    }

private:
    using Entry = std::pair<const Key, double>;
    std::map<Key, double> seconds_;
};

Load scaled(Load load, double factor) {
    return {std::move(load.name), load.seconds * factor, load.transfer_seconds * factor};
}

void add_device(const PlacedPlan& plan, Kind kind, std::vector<Limit>& limits) {
    using Device = std::pair<int, int>;
    const Problem& problem = plan.problem;
    const auto device_of = [&](const Worker& worker) {
        return Device(worker.host, kind == Kind::gpu ? worker.gpu : worker.core);
    };
    const auto seconds_of = [&](int node, int host) {
        return plan.schedule.choices[node].seconds_on(problem.hardware.hosts[host].group_index) +
               plan.traffic.overhead[node];
    };
    Ledger<Device> ledger;
    for (int node = 0; node < problem.node_count(); node++)
        for (const Worker& worker : plan.schedule.workers[node])
            if (device_of(worker).second != none)
                ledger.add(device_of(worker), seconds_of(node, worker.host) * problem.nodes[node].rate);
    ledger.report(kind, limits, [&](const Device& device, Limit& limit) {
        limit.name = fmt::format("{} {} of {}", kind == Kind::gpu ? "GPU" : "core", device.second,
                                 host_text(problem.hardware, device.first));
        for (int node = 0; node < problem.node_count(); node++) {
            const auto workers =
                static_cast<double>(std::ranges::count(plan.schedule.workers[node], device, device_of));
            if (workers == 0) continue;
            limit.loads.push_back(scaled(
                {problem.flow.nodes[node].name, seconds_of(node, device.first), plan.traffic.overhead[node]},
                workers * problem.nodes[node].rate));
        }
    });
}

/// A host or a switch, and whether it is sending.
using Direction = std::pair<int, bool>;

void add_host_link(const PlacedPlan& plan, std::vector<Limit>& limits) {
    const Problem& problem = plan.problem;
    const auto for_each_use = [&](int link, const auto& visit) {
        const Link& ends = problem.flow.links[link];
        const NodeLayout& producer = plan.layouts[ends.from.node];
        const Crossing crossing = cross(problem, link, producer, plan.layouts[ends.to.node]);
        if (crossing.received.empty()) return;
        const double rate = problem.links[link].rate;
        for (const auto& [host, seconds] : crossing.received) visit(Direction(host, false), seconds * rate);
        for (const NodeSite& site : producer.sites)
            visit(Direction(site.host, true), crossing.sent * rate * static_cast<double>(site.workers) /
                                                  static_cast<double>(producer.pattern->workers));
    };
    Ledger<Direction> ledger;
    for (int link = 0; link < std::ssize(problem.links); link++)
        for_each_use(link,
                     [&](const Direction& direction, double seconds) { ledger.add(direction, seconds); });
    ledger.report(Kind::link, limits, [&](const Direction& busiest, Limit& limit) {
        limit.name = fmt::format("the link {} {}", busiest.second ? "from" : "to",
                                 host_text(problem.hardware, busiest.first));
        for (int link = 0; link < std::ssize(problem.links); link++) {
            Load& load = limit.loads.emplace_back(Load{link_text(problem.flow, link)});
            for_each_use(link, [&](const Direction& direction, double seconds) {
                load.seconds += direction == busiest ? seconds : 0;
            });
        }
    });
}

void add_uplink(const PlacedPlan& plan, std::vector<Limit>& limits) {
    const Network& network = plan.problem.hardware.network;
    if (network.switches.empty()) return;
    const auto loads_of = [&](int link) {
        return uplink_loads(network, flows_between_hosts(plan.problem, plan.layouts, link));
    };
    const auto seconds_of = [&](const std::vector<UplinkLoad>& loads, const Direction& way) {
        return uplink_seconds(network.switches[way.first],
                              way.second ? loads[way.first].up : loads[way.first].down);
    };
    const std::vector<UplinkLoad> all = loads_of(none);
    Ledger<Direction> ledger;
    for (int index = 0; index < std::ssize(all); index++)
        for (const bool upwards : {true, false})
            if (const double seconds = seconds_of(all, {index, upwards}); seconds > 0)
                ledger.add({index, upwards}, seconds);
    ledger.report(Kind::uplink, limits, [&](const Direction& busiest, Limit& limit) {
        limit.name = fmt::format("the uplink {} switch '{}'", busiest.second ? "from" : "to",
                                 network.switches[busiest.first].name);
        for (int link = 0; link < std::ssize(plan.problem.links); link++)
            if (plan.traffic.transports[link].network)
                limit.loads.push_back(
                    {link_text(plan.problem.flow, link), seconds_of(loads_of(link), busiest)});
    });
}

/// A loop of one node is no tighter than that node's cores.
void add_loop(const PlacedPlan& plan, std::vector<Limit>& limits) {
    const Problem& problem = plan.problem;
    Ledger<int> ledger;
    for (int index = 0; index < std::ssize(problem.flow.loops); index++)
        if (const Loop& loop = problem.flow.loops[index];
            loop.parent == none && loop.end_node > loop.first_node + 1)
            ledger.add(index, plan.gang_seconds(loop.first_node) * problem.nodes[loop.first_node].rate);
    ledger.report(Kind::loop, limits, [&](int index, Limit& limit) {
        const Loop& loop = problem.flow.loops[index];
        limit.name = fmt::format("the loop '{}'", loop.name);
        for (int node = loop.first_node; node < loop.end_node; node++)
            limit.loads.push_back(scaled(plan.passage(node), problem.nodes[loop.first_node].rate));
    });
}

void add_cycle(const PlacedPlan& plan, std::vector<Limit>& limits) {
    const Problem& problem = plan.problem;
    if (!problem.has_delays) return;
    std::vector<int> links;
    std::vector<TimedArc> arcs;
    for (const NodeFacts& node : problem.nodes) {
        for (const int link : node.links_in) {
            const Link& ends = problem.flow.links[link];
            if (ends.loop != none) continue;
            const int from = problem.nodes[ends.from.node].first_in_gang;
            arcs.push_back({from, node.first_in_gang, plan.gang_seconds(from) + plan.traffic.travel[link],
                            static_cast<double>(ends.delay) / problem.links[link].rate});
            links.push_back(link);
        }
    }
    TimedCycle cycle = slowest_cycle(problem.node_count(), arcs);
    std::ranges::sort(cycle.arcs);
    Limit limit{.kind = Kind::cycle, .seconds = cycle.period};
    double delay = 0;
    for (const int arc : cycle.arcs) delay += arcs[arc].delay;
    for (const int arc : cycle.arcs) {
        const int link = links[arc];
        if (arcs[arc].delay > 0)
            limit.name = "the cycle through the delay on " + link_text(problem.flow, link);
        for (int node = arcs[arc].from; node < problem.nodes[arcs[arc].from].end_of_gang; node++)
            limit.loads.push_back(scaled(plan.passage(node), 1 / delay));
        const double travel = plan.traffic.travel[link] / delay;
        if (plan.traffic.transports[link].network) {
            limit.loads.push_back({link_text(problem.flow, link), travel});
        } else {
            limit.loads.back().seconds += travel;  // The way to another core is not worth a line.
        }
    }
    limits.push_back(std::move(limit));
}

}  // namespace

std::vector<Limit> find_limits(const PlacedPlan& plan) {
    // Of equal limits the earlier comes first. A GPU worker's core only waits for its GPU.
    std::vector<Limit> limits;
    add_device(plan, Kind::gpu, limits);
    add_cycle(plan, limits);
    add_loop(plan, limits);
    add_device(plan, Kind::core, limits);
    add_host_link(plan, limits);
    add_uplink(plan, limits);
    std::erase_if(limits, [](const Limit& limit) { return limit.seconds == 0; });
    std::ranges::stable_sort(limits, std::greater(),
                             [](const Limit& limit) { return static_cast<float>(limit.seconds); });
    for (Limit& limit : limits) {
        std::erase_if(limit.loads, [](const Load& load) { return load.seconds == 0; });
        std::ranges::stable_sort(limit.loads, std::greater(), &Load::seconds);
    }
    return limits;
}

}  // namespace udop
