#include "model/planning/traffic.hpp"

#include <cmath>

#include "model/planning/hand_overs.hpp"
#include "model/planning/sizes.hpp"
#include "model/planning/tiles.hpp"

namespace udop {
namespace {

/// A fixed cost and a speed, typical of today's machines.
struct Route {
    double seconds;
    double bytes_per_second;

    [[nodiscard]] double time(double transfers, double bytes) const {
        return transfers * seconds + bytes / bytes_per_second;
    }
};

constexpr Route between_cores{0.3e-6, 20e9};
constexpr Route to_or_from_gpu{10e-6, 12e9};
constexpr Route into_message{2e-6, 10e9};

/// The seconds that a worker at the consumer's site spends on one token of the stream, but for GPUs' copies.
double fetch_seconds(const Supply& supply, double bytes, double turns, const NodeSite& site,
                     bool changes_core) {
    const auto workers = static_cast<double>(site.workers);
    double seconds = 0;
    if (const double part = supply.from_other_hosts(); part > 0)
        seconds += into_message.time(turns, bytes * part / workers);
    if (changes_core && supply.in_memory > 0)
        seconds += between_cores.time(turns, bytes * supply.in_memory / workers);
    return seconds;
}

/// What comes from another host's GPU to a GPU is copied twice.
double gpu_copy_seconds(const Supply& supply, double bytes, double turns, bool from_gpu, bool to_gpu) {
    const double part = supply.from_other_memories() + (from_gpu && to_gpu ? supply.from_other_hosts() : 0);
    return part > 0 && (from_gpu || to_gpu) ? to_or_from_gpu.time(turns, bytes * part) : 0;
}

bool reduces_across_hosts(const Port& output, const NodeLayout& layout) {
    return output.reduction && layout.pattern->is_split() && layout.hosts > 1;
}

/// The iterations from one crossing of a link to the next. A loop carries once in each pass.
double iterations_apart(const Problem& problem, int link, const NodeLayout& producer) {
    const Link& ends = problem.flow.links[link];
    if (!ends.carry || ends.loop != problem.flow.nodes[ends.from.node].loop) return 1;
    const std::optional<Fusion> pass = pass_of(problem, ends.from.node, producer);
    return pass ? static_cast<double>(pass->tiling.depth) : 1;
}

void spread_over(double iterations, Crossing& crossing) {
    crossing.worker_seconds /= iterations;
    crossing.sent /= iterations;
    for (auto& [host, seconds] : crossing.received) seconds /= iterations;
}

/// The part of a token's travel that a loop need not wait for. A producer computes the shell of its share, which
/// is what it sends, and then the rest while that travels.
double hidden_seconds(const Problem& problem, int link, const NodeLayout& producer,
                      const Crossing& crossing) {
    const PortRef from = problem.flow.links[link].from;
    if (!producer.pattern->is_split() || problem.flow.nodes[from.node].outputs[from.port].reduction) return 0;
    const double shell =
        crossing.sent * problem.hardware.network.bytes_per_second / problem.links[link].bytes;
    if (!(shell < 1)) return 0;
    return (1 - shell) * seconds_on(problem.hardware, *producer.cost, *producer.workers) *
           iterations_apart(problem, link, producer) / problem.app.origins[from.node].iterations;
}

void add_travel(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer,
                Crossing& crossing) {
    double most_received = 0;
    for (const auto& [host, seconds] : crossing.received) {
        crossing.sent += seconds;
        most_received = std::max(most_received, seconds);
    }
    // These are averages over the stream, but a copy sends or receives a whole token when its turn comes.
    const bool in_turns = producer.pattern->copies() > 1 || consumer.pattern->copies() > 1;
    crossing.travel_seconds =
        problem.hardware.network.latency_seconds +
        (in_turns ? crossing.sent : std::max(most_received, crossing.sent / producer.hosts));
    // A stream's token travels while the last one is worked on, but a loop waits for its data.
    if (problem.flow.links[link].loop != none)
        crossing.worker_seconds +=
            std::max(crossing.travel_seconds - hidden_seconds(problem, link, producer, crossing), 0.0);
}

/// The seconds for each token that a node's hosts spend combining its reductions and agreeing on `until`.
double seconds_to_meet(const Problem& problem, const NodeLayout& layout, int node) {
    if (layout.hosts <= 1 || !layout.pattern->is_split()) return 0;
    const Network& network = problem.hardware.network;
    const NodeFacts& facts = problem.nodes[node];
    const std::vector<Port>& outputs = problem.flow.nodes[node].outputs;
    double seconds = facts.decisions * network.latency_seconds;
    for (std::size_t port = 0; port < outputs.size(); port++)
        if (outputs[port].reduction)
            seconds += facts.readings[port] *
                       (network.latency_seconds + facts.known_output_bytes[port] / network.bytes_per_second);
    return seconds * std::ceil(std::log2(layout.hosts));
}

/// The seconds for each token that a host spends on the margins of its part, in place of an exchange.
double recomputing_seconds(const Problem& problem, const NodeLayout& layout, int node) {
    if (layout.hosts <= 1 || !layout.pattern->is_split()) return 0;
    const std::optional<Fusion> pass = pass_of(problem, node, layout);
    if (!pass || pass->tiling.depth == 1) return 0;
    const Grid grid{likely_split_extents(problem.flow.nodes[node]),
                    reach_of(problem.flow, pass->first_node, pass->end_node)};
    const Point part = share_of(grid.extents, layout.pattern->parts, layout.sites.front().shares).shape();
    return layout.cost->seconds * recomputed(grid, part, pass->tiling.depth);
}

}  // namespace

Crossing cross(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer) {
    Crossing crossing;
    if (producer.sites.empty() || consumer.sites.empty()) return crossing;
    if (stays_in_fusion(problem.flow, problem.flow.links[link], consumer))
        return {.transports = {.memory = true}};
    const double bytes = problem.links[link].bytes;
    const double turns = 1 / static_cast<double>(consumer.pattern->copies());
    const bool same_cores =
        producer.pattern->parts == consumer.pattern->parts && *producer.workers == *consumer.workers;
    double host_copies = 0;
    int last_host = none;
    for (const NodeSite& site : consumer.sites) {
        const Supply supply = supply_of(problem, link, producer, consumer, site, Halos::counted);
        // One thread makes all the copies to and from a host's GPUs, unless they work on different tokens.
        if (std::exchange(last_host, site.host) != site.host || !consumer.pattern->is_split())
            host_copies = 0;
        host_copies += gpu_copy_seconds(supply, bytes, turns, producer.pattern->on_gpu(), site.gpu != none);
        const double fetching = fetch_seconds(supply, bytes, turns, site, !same_cores && site.gpu == none);
        crossing.worker_seconds = std::max(crossing.worker_seconds, host_copies + fetching);
        crossing.transports.memory |= supply.on_host > 0;
        if (supply.from_other_hosts() == 0) continue;
        if (crossing.received.empty() || crossing.received.back().first != site.host)
            crossing.received.emplace_back(site.host, 0);
        crossing.received.back().second +=
            supply.from_other_hosts() * bytes / problem.hardware.network.bytes_per_second;
    }
    if (!crossing.received.empty()) add_travel(problem, link, producer, consumer, crossing);
    spread_over(iterations_apart(problem, link, producer), crossing);
    const PortRef from = problem.flow.links[link].from;
    crossing.transports.network =
        !crossing.received.empty() ||
        reduces_across_hosts(problem.flow.nodes[from.node].outputs[from.port], producer);
    count_hand_over(problem, link, producer, consumer, crossing);
    return crossing;
}

Traffic add_up_traffic(const Problem& problem, const std::vector<NodeLayout>& layouts,
                       const std::vector<Crossing>& crossings) {
    Traffic traffic{std::vector<double>(layouts.size()), std::vector<double>(crossings.size()),
                    std::vector<Transports>(crossings.size())};
    for (int node = 0; node < problem.node_count(); node++)
        traffic.overhead[node] =
            seconds_to_meet(problem, layouts[node], node) + recomputing_seconds(problem, layouts[node], node);
    struct HostLink {
        double sending = 0;
        double receiving = 0;
    };
    std::vector<HostLink> host_links(problem.hardware.hosts.size());
    const auto load = [&](double& seconds, double added) {
        traffic.busiest_link = std::max(traffic.busiest_link, seconds += added);
    };
    for (std::size_t link = 0; link < crossings.size(); link++) {
        const Link& ends = problem.flow.links[link];
        const Crossing& crossing = crossings[link];
        const double rate = problem.links[link].rate;
        traffic.overhead[ends.to.node] += crossing.worker_seconds * rate / problem.nodes[ends.to.node].rate;
        traffic.overhead[ends.from.node] +=
            crossing.producer_seconds * rate / problem.nodes[ends.from.node].rate;
        traffic.travel[link] = crossing.travel_seconds;
        traffic.transports[link] = crossing.transports;
        if (crossing.received.empty()) continue;
        for (const auto& [host, seconds] : crossing.received)
            load(host_links[host].receiving, seconds * rate);
        const NodeLayout& producer = layouts[ends.from.node];
        const double each_worker = crossing.sent * rate / static_cast<double>(producer.workers->size());
        for (const NodeSite& site : producer.sites)
            load(host_links[site.host].sending, each_worker * static_cast<double>(site.workers));
    }
    return traffic;
}

Traffic estimate_traffic(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    std::vector<Crossing> crossings;
    crossings.reserve(problem.links.size());
    for (int link = 0; link < std::ssize(problem.links); link++) {
        const Link& ends = problem.flow.links[link];
        crossings.push_back(cross(problem, link, layouts[ends.from.node], layouts[ends.to.node]));
    }
    return add_up_traffic(problem, layouts, crossings);
}

}  // namespace udop
