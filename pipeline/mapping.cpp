#include "pipeline/mapping.hpp"

#include <fmt/format.h>

#include <set>

#include "base/error.hpp"
#include "model/planning/hardware.hpp"
#include "pipeline/nodes.hpp"
#include "scheduler/auto.hpp"

// The scheduler sees each device as a host with one core, and each knot as a node. The real host is one more, unless a
// device shares its memory.
namespace udop::pipeline {
namespace {

struct KnotCost {
    double seconds = 0;  ///< Between two blocks.
    double load = 0;     ///< Its kernels' seconds, counted by the share of the device that they use.
};

using Places = std::vector<int>;  ///< One for each knot.

class Mapper {
public:
    Mapper(const Graph& graph, const Dependences& dependences, const Wiring& wiring, const Times& times)
        : graph_(graph),
          dependences_(dependences),
          wiring_(wiring),
          times_(times),
          host_(times.host_device != none ? times.host_device : static_cast<int>(times.of_device.size())),
          place_count_(std::max(host_ + 1, static_cast<int>(times.of_device.size()))) {
        for (int knot = 0; knot < std::ssize(dependences.knots); knot++) {
            std::vector<KnotCost>& costs = costs_.emplace_back();
            for (int place = 0; place < place_count_; place++) costs.push_back(cost_of(knot, place));
            if (choices_of(knot) == 0) refuse(knot);
        }
    }

    // The scheduler adds up loads, and so cannot see that one narrow kernel is too slow on a wide device. Each round
    // forbids that pair, until something else sets the period.
    Mapping search() {
        std::optional<Mapping> best;
        while (true) {
            const Places places = schedule();
            Mapping mapping = mapping_of(places);
            const auto slowest = static_cast<int>(std::ranges::max_element(mapping.knot_seconds) -
                                                  mapping.knot_seconds.begin());
            const bool may_improve =
                mapping.knot_seconds[slowest] == mapping.period && has_faster_place(slowest, mapping.period);
            if (!best || mapping.period < best->period) best = std::move(mapping);
            if (!may_improve) return *best;
            costs_[slowest][places[slowest]] = {never, never};
        }
    }

private:
    [[nodiscard]] bool is_on_device(int part) const { return !times_.of_part[part].on_device.empty(); }
    [[nodiscard]] int knot_of(PortRef port) const { return dependences_.knot_of_part[port.node]; }
    [[nodiscard]] std::size_t bytes_of(const Link& link) const {
        return wiring_.of_part[link.from.node].outputs[link.from.port];
    }

    [[nodiscard]] long choices_of(int knot) const {
        return std::ranges::count_if(costs_[knot], [](const KnotCost& cost) { return cost.seconds < never; });
    }
    [[nodiscard]] bool has_faster_place(int knot, double seconds) const {
        constexpr double real_gain = 0.9;
        return std::ranges::any_of(costs_[knot],
                                   [&](const KnotCost& cost) { return cost.seconds < real_gain * seconds; });
    }

    [[noreturn]] void refuse(int knot) const {
        std::vector<std::string> names;
        for (const int part : dependences_.knots[knot]) names.push_back(graph_.parts[part].name);
        throw Error(
            fmt::format("the kernels {} form a cycle, which stays on one device, but no device may run them "
                        "all: place() them on the same one, or only one of them",
                        fmt::join(names, ", ")));
    }

    [[nodiscard]] KnotCost cost_of(int knot, int place) const {
        const std::vector<int>& parts = dependences_.knots[knot];
        const bool needs_device = std::ranges::any_of(parts, [&](int part) { return is_on_device(part); });
        if (needs_device ? place >= std::ssize(times_.of_device) : place != host_) return {never, never};
        KnotCost cost;
        for (const int part : parts) {
            const PartTimes& times = times_.of_part[part];
            cost.seconds += is_on_device(part) ? times.on_device[place] : times.on_host;
            if (is_on_device(part)) cost.load += times.on_device[place] * times.share[place];
        }
        for (const Link& link : wiring_.links)
            if (knot_of(link.from) == knot && knot_of(link.to) == knot &&
                is_on_device(link.from.node) != is_on_device(link.to.node))
                cost.seconds += times_.of_device[place].seconds_for(bytes_of(link));
        if (needs_device && !dependences_.is_cycle[knot])
            cost.seconds = std::max(cost.load, cost.seconds / most_copies);
        return cost;
    }

    [[nodiscard]] Application application() const {
        std::vector<Ports> ports(costs_.size());
        Application app{.origins = std::vector<NodeOrigin>(costs_.size())};
        for (const Link& link : wiring_.links) {
            const int from = knot_of(link.from), to = knot_of(link.to);
            if (from == to || link.constant) continue;
            app.flow.links.push_back({{from, static_cast<int>(ports[from].outputs.size())},
                                      {to, static_cast<int>(ports[to].inputs.size())}});
            ports[from].outputs.push_back(bytes_of(link));
            ports[to].inputs.push_back(bytes_of(link));
        }
        for (std::size_t knot = 0; knot < ports.size(); knot++)
            app.flow.nodes.push_back(
                node_of(graph_.parts[dependences_.knots[knot].front()].name, ports[knot]));
        return app;
    }

    [[nodiscard]] Cluster cluster() const {
        Cluster cluster{.network = {.bytes_per_second = never, .latency_seconds = 0}};
        for (int place = 0; place < place_count_; place++)
            cluster.groups.push_back({.kind = std::to_string(place), .names = {std::to_string(place)}});
        for (const Bus& bus : times_.of_device) {
            cluster.network.bytes_per_second =
                std::min(cluster.network.bytes_per_second, bus.bytes_per_second);
            cluster.network.latency_seconds = std::max(cluster.network.latency_seconds, bus.latency_seconds);
        }
        return cluster;
    }

    [[nodiscard]] Places schedule() const {
        static const Kernel any_kernel;
        constexpr double least_seconds = 1e-9;
        Places places;
        Costs costs;
        bool has_choice = false;
        for (int knot = 0; knot < std::ssize(costs_); knot++) {
            Cost cost{.pattern = {&any_kernel}, .listed = true};
            for (const KnotCost& there : costs_[knot])
                cost.group_seconds.push_back(there.seconds < never ? std::max(there.load, least_seconds)
                                                                   : never);
            const auto fastest = std::ranges::min_element(cost.group_seconds);
            cost.seconds = *fastest;
            places.push_back(static_cast<int>(fastest - cost.group_seconds.begin()));
            costs.push_back({std::move(cost)});
            has_choice |= choices_of(knot) > 1;
        }
        if (!has_choice) return places;
        const Schedule schedule = schedule_auto(application(), costs, cluster());
        for (std::size_t knot = 0; knot < places.size(); knot++)
            places[knot] = schedule.workers.at(knot).front().host;
        return places;
    }

    [[nodiscard]] Mapping mapping_of(const Places& places) const {
        Mapping mapping;
        for (int part = 0; part < std::ssize(graph_.parts); part++)
            mapping.device_of_part.push_back(is_on_device(part) ? places[dependences_.knot_of_part[part]]
                                                                : none);
        std::vector<double> loads(place_count_), uploads(place_count_), downloads(place_count_);
        for (std::size_t knot = 0; knot < places.size(); knot++) {
            const KnotCost& cost = costs_[knot][places[knot]];
            mapping.knot_seconds.push_back(cost.seconds);
            mapping.period = std::max({mapping.period, cost.seconds, loads[places[knot]] += cost.load});
        }
        std::set<std::pair<PortRef, int>> moved;
        for (const Link& link : wiring_.links) {
            const int from = times_.memory_of(mapping.device_of_part[link.from.node]),
                      to = times_.memory_of(mapping.device_of_part[link.to.node]);
            if (from == to || link.constant) continue;
            if (from != none && moved.emplace(link.from, none).second)
                mapping.period = std::max(
                    mapping.period, downloads[from] += times_.of_device[from].seconds_for(bytes_of(link)));
            if (to != none && moved.emplace(link.from, to).second)
                mapping.period =
                    std::max(mapping.period, uploads[to] += times_.of_device[to].seconds_for(bytes_of(link)));
        }
        return mapping;
    }

    const Graph& graph_;
    const Dependences& dependences_;
    const Wiring& wiring_;
    const Times& times_;
    int host_;
    int place_count_;
    std::vector<std::vector<KnotCost>> costs_;  ///< By knot and place.
};

}  // namespace

Mapping map_to_devices(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                       const Times& times) {
    return Mapper(graph, dependences, wiring, times).search();
}

}  // namespace udop::pipeline
