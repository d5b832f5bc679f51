#include "model/planning/holdings.hpp"

#include <cmath>
#include <numeric>

namespace udop {
namespace {

/// Whether a loop lets go of a carried input's first value, whose buffer then serves as the spare one.
bool gives_up_first_value(const Problem& problem, const Link& carry) {
    for (const int link : problem.nodes[carry.to.node].links_in) {
        const Link& first = problem.flow.links[link];
        if (first.carry || first.to != carry.to) continue;
        return !first.constant && first.loop == problem.flow.loops[carry.loop].parent &&
               problem.nodes[first.from.node].links_of_output[first.from.port].size() == 1;
    }
    return false;
}

/// The part of a node's tokens that a site works on.
double share_of_tokens(const NodeLayout& layout, const NodeSite& site) {
    return layout.pattern->is_split()
               ? 1
               : static_cast<double>(site.workers) / static_cast<double>(layout.pattern->workers);
}

/// The first of the nodes that fire together with this one, in a loop or a fusion, and the node after their last.
std::pair<int, int> gang_of(const Problem& problem, const std::vector<NodeLayout>& layouts, int node) {
    const Fusion* fusion = layouts[node].fusion();
    if (fusion != nullptr && problem.flow.nodes[node].loop == none)
        return {fusion->first_node, fusion->end_node};
    return {problem.nodes[node].first_in_gang, problem.nodes[node].end_of_gang};
}

/// One node's holdings.
class Ledger {
public:
    Ledger(const Problem& problem, const std::vector<NodeLayout>& layouts,
           const std::vector<long>& capacities, int node)
        : problem_(problem), layouts_(layouts), capacities_(capacities), node_(node) {}

    void add_output(int output) {
        const Port& port = problem_.flow.nodes[node_].outputs[output];
        if (stays_in_scratch(output)) return;
        int end = gang_.second;
        double waiting = 0;
        for (const int link : facts_.links_of_output[output]) {
            const Link& ends = problem_.flow.links[link];
            if (stays_in_fusion(problem_.flow, ends, layout_)) continue;
            end = std::max(end, gang_of(problem_, layouts_, ends.to.node).second);
            // Readers on one host share a token, and one on another host has its queue there.
            if (shares_a_host(layouts_[ends.to.node])) waiting = std::max(waiting, waiting_on(link));
        }
        const auto copies = static_cast<double>(layout_.pattern->copies() * (may_overshoot() ? 2 : 1));
        const double bytes = facts_.known_output_bytes[output];
        for (const NodeSite& site : layout_.sites) {
            const double partials = port.reduction ? static_cast<double>(site.workers) : 0;
            const double each = bytes * fraction_held(port, layout_, site) * share_of_tokens(layout_, site);
            add(site.host, site.gpu, each * (copies + waiting) + bytes * partials,
                computing_step(gang_.first), sending_step(end - 1), each * copies);
        }
    }

    void add_input(int link) {
        const Link& ends = problem_.flow.links[link];
        const double bytes = problem_.links[link].known_bytes;
        if (bytes == 0 || stays_in_fusion(problem_.flow, ends, layout_)) return;
        const NodeLayout& producer = layouts_[ends.from.node];
        const int first = gathering_step(gang_.first);
        const int last = sending_step(gang_.second - 1);
        const auto copies = static_cast<double>(layout_.pattern->copies());
        double sent = 0;
        for (const NodeSite& site : layout_.sites) {
            const Supply own = supply_of(problem_, layouts_, link, site, Halos::left_out);
            const Supply read = supply_of(problem_, layouts_, link, site, Halos::counted);
            // What is made in the same memory is read where it is, with the halo in a margin round it.
            const double in_place = own.from_other_memories() == 0 ? own.needed : 0;
            add(site.host, site.gpu, bytes * copies * (read.needed - in_place), first, last,
                ends.carry ? 0 : bytes * (ends.constant ? 1 : copies) * (own.needed - in_place));

            // A message that holds all that a CPU reads is read where it is too.
            const double remote = bytes * read.from_other_hosts();
            if (site.gpu != none || read.on_host > 0 || (producer.pattern->is_split() && producer.hosts > 1))
                add(site.host, none, remote * copies, first, ends.loop == none ? first : last);
            if (ends.loop == none)
                add(site.host, none, remote * std::max(waiting_on(link) - copies, 0.0), first, last);
            sent += remote;
        }
        // A producer packs what it sends.
        const int step = sending_step(ends.from.node);
        const double each_packs =
            sent / static_cast<double>(producer.pattern->is_split() ? producer.sites.size() : 1);
        for (const NodeSite& site : producer.sites) add(site.host, none, each_packs, step, step);
    }

    std::vector<Holding> holdings;

private:
    /// Such a pass may have to be made again, so it needs another array in place of its input.
    [[nodiscard]] bool may_overshoot() const {
        const Fusion* fusion = layout_.fusion();
        return fusion != nullptr && fusion->tiling.depth > 1 &&
               problem_.flow.loops[problem_.flow.nodes[node_].loop].until;
    }

    /// Overlapping tiles keep what only the fused nodes read. Skewed ones pass it on in a whole array.
    [[nodiscard]] bool stays_in_scratch(int output) const {
        const Fusion* fusion = layout_.fusion();
        if (fusion == nullptr || (fusion->tiling.depth > 1 && layout_.pattern->parts.rank() > 1))
            return false;
        const std::vector<int>& links = facts_.links_of_output[output];
        return !links.empty() && std::ranges::all_of(links, [&](int link) {
            return stays_in_fusion(problem_.flow, problem_.flow.links[link], layout_);
        });
    }

    [[nodiscard]] double waiting_on(int link) const {
        return waiting_tokens(problem_, layouts_, link, capacities_[link]);
    }

    [[nodiscard]] bool shares_a_host(const NodeLayout& other) const {
        return std::ranges::any_of(layout_.sites, [&](const NodeSite& site) {
            return std::ranges::binary_search(other.sites, site.host, {}, &NodeSite::host);
        });
    }

    void add(int host, int gpu, double bytes, int first_step, int last_step, double bare_bytes = 0) {
        if (bytes > 0)
            holdings.push_back(
                {problem_.hardware.memory_index(host, gpu), bytes, first_step, last_step, bare_bytes});
    }

    const Problem& problem_;
    const std::vector<NodeLayout>& layouts_;
    const std::vector<long>& capacities_;
    int node_;
    const NodeFacts& facts_ = problem_.nodes[node_];
    const NodeLayout& layout_ = layouts_[node_];
    std::pair<int, int> gang_ = gang_of(problem_, layouts_, node_);
};

}  // namespace

double waiting_tokens(const Problem& problem, const std::vector<NodeLayout>& layouts, int link,
                      long capacity) {
    const Link& ends = problem.flow.links[link];
    const long producers = layouts[ends.from.node].pattern->copies();
    const long consumers = layouts[ends.to.node].pattern->copies();
    if (ends.constant) return 0;
    // In a loop, a reader keeps the last iteration's token until it gets the next.
    if (ends.loop != none)
        return static_cast<double>(
            producers * (ends.delay + (ends.carry && gives_up_first_value(problem, ends) ? 0 : 1)));
    // Each pair of copies that pass tokens has a queue.
    const double room = static_cast<double>(std::lcm(producers, consumers)) * static_cast<double>(capacity) +
                        static_cast<double>(consumers);
    const double others =
        std::round(problem.links[link].rate * problem.tokens) - static_cast<double>(producers);
    return std::clamp(others, 0.0, room) + static_cast<double>(ends.delay);
}

std::vector<Holding> holdings_of(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                 const std::vector<long>& capacities, int node) {
    Ledger ledger(problem, layouts, capacities, node);
    for (const int link : problem.nodes[node].links_in) ledger.add_input(link);
    for (int output = 0; output < std::ssize(problem.flow.nodes[node].outputs); output++)
        ledger.add_output(output);
    return std::move(ledger.holdings);
}

}  // namespace udop
