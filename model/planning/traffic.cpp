#include "model/planning/traffic.hpp"

#include <cmath>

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

/// The time of the network's links, in seconds for each token of the application.
struct HostLinks {
    std::vector<double> sending;
    std::vector<double> receiving;
};

/// What one token of a link costs.
struct Crossing {
    double worker_seconds = 0;
    double travel_seconds = 0;
    Transports transports;
};

/// The seconds that a worker at the consumer's site spends to get one token of the stream.
double fetch_seconds(const Supply& supply, double bytes, const Layout& consumer, const Site& site,
                     bool involves_gpu, bool same_cores) {
    const auto workers = static_cast<double>(site.workers);
    const double turns = 1 / static_cast<double>(consumer.pattern->copies());
    double seconds = 0;
    if (const double part = supply.from_other_hosts(); part > 0)
        seconds += into_message.time(turns, bytes * part / workers);
    if (const double part = supply.from_other_memories(); part > 0 && involves_gpu)
        seconds += to_or_from_gpu.time(turns, bytes * part);
    if (!same_cores && !involves_gpu) seconds += between_cores.time(turns, bytes * supply.on_host / workers);
    return seconds;
}

Crossing cross(const Problem& problem, const std::vector<Layout>& layouts, const Schedule& schedule, int link,
               HostLinks& host_links) {
    const Link& ends = problem.flow.links[link];
    const LinkFacts& facts = problem.links[link];
    const Network& network = problem.hardware.network;
    const Layout& producer = layouts[ends.from.node];
    const Layout& consumer = layouts[ends.to.node];
    const bool involves_gpu = producer.pattern->on_gpu() || consumer.pattern->on_gpu();
    const bool same_cores = producer.pattern->parts == consumer.pattern->parts &&
                            schedule.workers[ends.from.node] == schedule.workers[ends.to.node];
    Crossing crossing;
    double all_received = 0;
    double most_received = 0;
    for (const Site& site : consumer.sites) {
        const Supply supply = supply_of(problem, layouts, link, site, Halos::counted);
        crossing.worker_seconds =
            std::max(crossing.worker_seconds,
                     fetch_seconds(supply, facts.bytes, consumer, site, involves_gpu, same_cores));
        crossing.transports.memory |= supply.on_host > 0;
        crossing.transports.network |= supply.from_other_hosts() > 0;
        const double seconds = supply.from_other_hosts() * facts.bytes / network.bytes_per_second;
        host_links.receiving[site.host] += seconds * facts.rate;
        all_received += seconds;
        most_received = std::max(most_received, seconds);
    }
    if (!crossing.transports.network) return crossing;

    const double each_sends = all_received / static_cast<double>(producer.sites.size());
    for (const Site& site : producer.sites) host_links.sending[site.host] += each_sends * facts.rate;
    // These are averages over the stream, but a copy sends or receives a whole token when its turn comes.
    const bool in_turns = producer.pattern->copies() > 1 || consumer.pattern->copies() > 1;
    crossing.travel_seconds =
        network.latency_seconds + (in_turns ? all_received : std::max(most_received, each_sends));
    return crossing;
}

bool reduces_across_hosts(const Port& output, const Layout& layout) {
    return output.reduction && layout.pattern->is_split() && layout.hosts > 1;
}

/// The seconds for each iteration that hosts spend combining a node's reductions.
double combining_seconds(const Problem& problem, const Layout& layout, int node) {
    const Network& network = problem.hardware.network;
    const std::vector<Port>& outputs = problem.flow.nodes[node].outputs;
    double seconds = 0;
    for (std::size_t port = 0; port < outputs.size(); port++) {
        if (!reduces_across_hosts(outputs[port], layout)) continue;
        const double bytes = problem.nodes[node].known_output_bytes[port];
        seconds +=
            std::ceil(std::log2(layout.hosts)) * (network.latency_seconds + bytes / network.bytes_per_second);
    }
    return seconds;
}

}  // namespace

Traffic estimate_traffic(const Problem& problem, const std::vector<Layout>& layouts,
                         const Schedule& schedule) {
    const std::size_t hosts = problem.hardware.hosts.size();
    HostLinks host_links{std::vector<double>(hosts), std::vector<double>(hosts)};
    Traffic traffic;
    for (int node = 0; node < problem.node_count(); node++)
        traffic.overhead.push_back(combining_seconds(problem, layouts[node], node) *
                                   problem.app.origins[node].iterations);
    for (int link = 0; link < std::ssize(problem.links); link++) {
        const Link& ends = problem.flow.links[link];
        Crossing crossing = cross(problem, layouts, schedule, link, host_links);
        crossing.transports.network |= reduces_across_hosts(
            problem.flow.nodes[ends.from.node].outputs[ends.from.port], layouts[ends.from.node]);
        // A stream's token travels while the last one is worked on, but a loop waits for its data.
        const double waiting = ends.loop == none ? 0 : crossing.travel_seconds;
        traffic.overhead[ends.to.node] +=
            (crossing.worker_seconds + waiting) * problem.links[link].rate / problem.nodes[ends.to.node].rate;
        traffic.travel.push_back(crossing.travel_seconds);
        traffic.transports.push_back(crossing.transports);
    }
    traffic.busiest_link =
        std::max(std::ranges::max(host_links.sending), std::ranges::max(host_links.receiving));
    return traffic;
}

}  // namespace udop
