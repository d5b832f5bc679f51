#include "embedder/flows.hpp"

#include <map>

#include "embedder/sources.hpp"
#include "embedder/switch_tree.hpp"

namespace udop {
namespace {

/// Adds up the flows into one receiver after another.
class FlowAdder {
public:
    FlowAdder(const Problem& problem, const std::vector<NodeLayout>& layouts, std::size_t senders)
        : problem_(problem), layouts_(layouts), bytes_from_(senders) {}

    /// `sender_of` gives the number of one of the producer's workers. The consumer has `sites` in all.
    template <class Numbering>
    void add(int link, const NodeSite& site, long sites, const Numbering& sender_of) {
        const Link& ends = problem_.flow.links[link];
        const Pattern& producer = *layouts_[ends.from.node].pattern;
        // Enough for a share with its halos. Where all need all, the work then grows only with the workers.
        const long most = 32 + 8 * producer.workers / sites;
        find_sources(problem_, link, producer, *layouts_[ends.to.node].pattern, site, most, sources_);
        for (const Supplier& source : sources_) {
            if (source.bytes <= 0) continue;
            const int sender = sender_of(source.worker);
            if (bytes_from_[sender] == 0) senders_.push_back(sender);
            bytes_from_[sender] += source.bytes;
        }
    }

    void finish(int receiver) {
        for (const int sender : senders_)
            if (const double bytes = std::exchange(bytes_from_[sender], 0); sender != receiver)
                flows_.push_back({sender, receiver, bytes});
        senders_.clear();
    }

    std::vector<Flow> take() { return std::move(flows_); }

private:
    const Problem& problem_;
    const std::vector<NodeLayout>& layouts_;
    std::vector<double> bytes_from_;
    std::vector<int> senders_;
    std::vector<Supplier> sources_;
    std::vector<Flow> flows_;
};

std::vector<int> hosts_of_workers(const NodeLayout& layout) {
    std::vector<int> hosts(layout.pattern->workers);
    for (const NodeSite& site : layout.sites)
        std::fill_n(hosts.begin() + site.first_worker, site.workers, site.host);
    return hosts;
}

NodeSite site_of_worker(const Pattern& pattern, long worker) {
    NodeSite site{.first_worker = worker, .workers = 1};
    if (!pattern.is_split()) return site;
    site.shares.begin = unravel(worker, pattern.parts);
    for (const long share : site.shares.begin) site.shares.end.push_back(share + 1);
    return site;
}

}  // namespace

std::vector<Flow> flows_between_hosts(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                      int link) {
    const int first = link == none ? 0 : link;
    const int end = link == none ? static_cast<int>(problem.links.size()) : link + 1;
    std::map<int, std::vector<int>> hosts;  // Of each producer's workers.
    std::vector<std::vector<std::pair<int, const NodeSite*>>> needs(problem.hardware.hosts.size());
    for (int index = first; index < end; index++) {
        const Link& ends = problem.flow.links[index];
        if (!hosts.contains(ends.from.node))
            hosts[ends.from.node] = hosts_of_workers(layouts[ends.from.node]);
        for (const NodeSite& site : layouts[ends.to.node].sites) needs[site.host].emplace_back(index, &site);
    }
    FlowAdder adder(problem, layouts, needs.size());
    for (int host = 0; host < std::ssize(needs); host++) {
        for (const auto& [index, site] : needs[host]) {
            const Link& ends = problem.flow.links[index];
            const std::vector<int>& senders = hosts[ends.from.node];
            adder.add(index, *site, std::ssize(layouts[ends.to.node].sites),
                      [&](long worker) { return senders[worker]; });
        }
        adder.finish(host);
    }
    return adder.take();
}

std::vector<Flow> flows_between_cores(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                      const std::vector<std::vector<int>>& numbers, int cores) {
    FlowAdder adder(problem, layouts, cores);
    for (int node = 0; node < problem.node_count(); node++) {
        const Pattern& pattern = *layouts[node].pattern;
        for (long worker = 0; worker < pattern.workers; worker++) {
            for (const int link : problem.nodes[node].links_in)
                adder.add(link, site_of_worker(pattern, worker), pattern.workers,
                          [&](long source) { return numbers[problem.flow.links[link].from.node][source]; });
            adder.finish(numbers[node][worker]);
        }
    }
    return adder.take();
}

std::vector<UplinkLoad> uplink_loads(const Network& network, const std::vector<Flow>& between_hosts) {
    std::vector<UplinkLoad> loads(network.switches.size());
    if (loads.empty()) return loads;
    for (const Flow& flow : between_hosts)
        for_each_uplink(
            network, network.switch_of_host[flow.from], network.switch_of_host[flow.to],
            [&](int index, bool upwards) { (upwards ? loads[index].up : loads[index].down) += flow.bytes; });
    return loads;
}

double busiest_uplink(const Network& network, const std::vector<Flow>& between_hosts) {
    const std::vector<UplinkLoad> loads = uplink_loads(network, between_hosts);
    double seconds = 0;
    for (std::size_t index = 0; index < loads.size(); index++)
        seconds = std::max(
            seconds, uplink_seconds(network.switches[index], std::max(loads[index].up, loads[index].down)));
    return seconds;
}

Traffic traffic_with_uplinks(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    const Network& network = problem.hardware.network;
    Traffic traffic = estimate_traffic(problem, layouts);
    if (std::ranges::any_of(network.switches,
                            [](const Switch& each) { return each.bytes_per_second.has_value(); }))
        traffic.busiest_link =
            std::max(traffic.busiest_link, busiest_uplink(network, flows_between_hosts(problem, layouts)));
    return traffic;
}

Traffic links_only(Traffic traffic) {
    std::ranges::fill(traffic.overhead, 0);
    std::ranges::fill(traffic.travel, 0);
    return traffic;
}

}  // namespace udop
