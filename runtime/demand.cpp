#include "runtime/demand.hpp"

#include <algorithm>

#include "base/digraph.hpp"

namespace udop {
namespace {

long declared_firings(const Dataflow& flow, const GangLayout& gang) {
    if (!gang.inputs.empty())
        return std::ranges::all_of(gang.inputs, [&](int link) { return flow.links[link].constant; })
                   ? 1
                   : endless;
    const Node& source = flow.nodes[gang.first_node];
    const int count = gang.loop == none ? source.count : flow.loops[gang.loop].firings;
    if (count != none) return as_integer(flow.settings[count].value);
    return source.stream ? endless : 1;
}

/// A number for each gang, which two share only if the tokens of each lead to the other.
std::vector<int> number_cycles(const Layout& layout) {
    Digraph graph(layout.gangs().size());
    for (int gang = 0; gang < graph.size(); gang++)
        for (const int link : layout.gangs()[gang].outputs)
            graph.add({gang, layout.gang_index(layout.flow().links[link].to.node)});
    std::vector<int> numbers(graph.size());
    for (const StrongComponent& component : strong_components(graph))
        for (const int gang : component.vertices) numbers[gang] = component.vertices.front();
    return numbers;
}

bool has_effects(const Dataflow& flow, const GangLayout& gang) {
    return std::any_of(flow.nodes.begin() + gang.first_node, flow.nodes.begin() + gang.end_node,
                       [](const Node& node) { return node.effects || node.outputs.empty(); });
}

}  // namespace

DemandGraph::DemandGraph(const Layout& layout)
    : layout_(layout), cycle_of_(number_cycles(layout)), watchers_(layout.flow().links.size()) {
    const auto gangs = static_cast<int>(layout.gangs().size());
    std::vector<bool> is_fed(gangs), is_followed(gangs);  // By cycle.
    for (const Link& link : layout.flow().links) {
        const int from = cycle_of_[layout.gang_index(link.from.node)];
        const int to = cycle_of_[layout.gang_index(link.to.node)];
        if (from == to) continue;
        is_followed[from] = true;
        if (!link.constant) is_fed[to] = true;
    }
    for (int gang = 0; gang < gangs; gang++) {
        self_driven_.push_back(!is_fed[cycle_of_[gang]]);
        // A gang that nothing follows counts too: its kernels can only be there for what they print or write.
        seen_.push_back(has_effects(layout.flow(), layout.gangs()[gang]) || !is_followed[cycle_of_[gang]]);
        const long declared = declared_firings(layout.flow(), layout.gangs()[gang]);
        const std::optional<Trial>& trial = layout.program().trial;
        // A Window may make any number of tokens from one, so a trial limits every kernel, not only sources.
        const bool has_kernel = !layout.flow().nodes[layout.gangs()[gang].first_node].builtin;
        const bool limited = trial && (self_driven_[gang] || has_kernel);
        firing_limits_.push_back(limited ? std::min(declared, trial->tokens) : declared);
    }
    const std::vector<bool> all_open(watchers_.size());
    for (int gang = 0; gang < gangs; gang++) {
        watches_.push_back(needs_watching(gang));
        if (!watches_[gang]) continue;
        const std::vector<bool> reached = downstream_of(gang, all_open);
        for (int other = 0; other < gangs; other++) {
            if (!reached[other]) continue;
            for (const int link : layout.gangs()[other].outputs) watchers_[link].push_back(gang);
        }
    }
}

std::vector<bool> DemandGraph::downstream_of(int gang, const std::vector<bool>& closed_links) const {
    std::vector<bool> reached(layout_.gangs().size());
    reached[gang] = true;
    for (std::vector<int> pending = {gang}; !pending.empty();) {
        const GangLayout& producer = layout_.gangs()[pending.back()];
        pending.pop_back();
        for (const int link : producer.outputs) {
            const int consumer = layout_.gang_index(layout_.flow().links[link].to.node);
            if (closed_links[link] || reached[consumer]) continue;
            reached[consumer] = true;
            pending.push_back(consumer);
        }
    }
    return reached;
}

bool DemandGraph::in_one_cycle(int gang, int other) const { return cycle_of_[gang] == cycle_of_[other]; }

bool DemandGraph::is_on_cycle(int gang) const {
    return std::ranges::any_of(layout_.gangs()[gang].inputs, [&](int link) {
        return in_one_cycle(gang, layout_.gang_index(layout_.flow().links[link].from.node));
    });
}

bool DemandGraph::needs_watching(int gang) const {
    const GangLayout& members = layout_.gangs()[gang];
    if (members.loop != none && layout_.flow().loops[members.loop].every != none && !seen_[gang]) return true;
    if (!self_driven_[gang] || firing_limits_[gang] <= 1) return false;
    if (!members.outputs.empty()) return true;
    // With no consumer to wait for, only an endless stream that does nothing else is cut short.
    const Node& source = layout_.flow().nodes[members.first_node];
    return firing_limits_[gang] == endless && !source.effects && !source.outputs.empty();
}

bool DemandGraph::is_wanted(int gang, const std::vector<bool>& closed_links) const {
    const std::vector<bool> reached = downstream_of(gang, closed_links);
    for (int other = 0; other < std::ssize(reached); other++) {
        const bool keeps_itself_going = self_driven_[gang] && in_one_cycle(gang, other);
        if (reached[other] && seen_[other] && !keeps_itself_going) return true;
    }
    return false;
}

}  // namespace udop
