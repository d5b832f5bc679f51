#include "model/graph/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/digraph.hpp"

namespace udop {
namespace {

/// The graph that is drawn in one loop, or outside all: each loop directly inside it is one vertex.
struct LoopLevel {
    struct Member {
        int first_node;
        int loop;  ///< `none` for a plain node.
    };
    std::vector<Member> members;
    std::vector<int> links;  ///< Those that order its members.

    [[nodiscard]] int member_with(int node) const {
        return static_cast<int>(std::ranges::upper_bound(members, node, {}, &Member::first_node) -
                                members.begin()) -
               1;
    }
};

class Orderer {
public:
    Orderer(const Draft& draft, Diagnostics& diagnostics)
        : draft_(draft), diagnostics_(diagnostics), levels_(flow_.loops.size() + 1) {
        for (int node = 0; node < std::ssize(flow_.nodes); node++) {
            level(flow_.nodes[node].loop).members.push_back({node, none});
            for (int loop = flow_.nodes[node].loop; loop != none; loop = flow_.loops[loop].parent)
                if (flow_.loops[loop].first_node == node)
                    level(flow_.loops[loop].parent).members.push_back({node, loop});
        }
        for (int index = 0; index < std::ssize(flow_.links); index++)
            if (const Link& link = flow_.links[index]; !link.carry && link.delay == 0)
                level(link.loop).links.push_back(index);
    }

    void append(int loop, std::vector<int>& order) {
        const LoopLevel& here = level(loop);
        Digraph graph(here.members.size());
        for (const int link : here.links)
            graph.add(
                {here.member_with(flow_.links[link].from.node), here.member_with(flow_.links[link].to.node)});
        for (const StrongComponent& component : strong_components(graph)) {
            if (!component.arcs.empty()) report_cycle(here, graph, component);
            for (const int vertex : component.vertices) {
                if (const auto [node, inner] = here.members[vertex]; inner == none)
                    order.push_back(node);
                else
                    append(inner, order);
            }
        }
    }

private:
    LoopLevel& level(int loop) { return levels_[loop + 1]; }

    void report_cycle(const LoopLevel& here, const Digraph& graph, const StrongComponent& component) {
        const Digraph cycles = subgraph_of(graph, component);
        const Arc closing = cycles.arcs.back();
        std::vector<int> arcs = Upstream(cycles, {closing.from}).path_from(closing.to);
        for (int& arc : arcs) arc = component.arcs[arc];
        arcs.push_back(component.arcs.back());
        std::vector<std::string> edges;
        for (const int arc : arcs) {
            const Link& link = flow_.links[here.links[arc]];
            edges.push_back(draft_.output_name(link.from) + " -> " + draft_.input_name(link.to));
        }
        diagnostics_.add(draft_.about_link(
            here.links[arcs.back()],
            fmt::format("this cycle has no delay, so it cannot start: {}", fmt::join(edges, ", ")),
            R"(put "delay": 1 on one of its edges)"));
    }

    const Draft& draft_;
    const Dataflow& flow_ = draft_.flow;
    Diagnostics& diagnostics_;
    std::vector<LoopLevel> levels_;
};

template <class T>
void permute(std::vector<T>& elements, const std::vector<int>& order) {
    std::vector<T> old = std::exchange(elements, {});
    for (const int index : order) elements.push_back(std::move(old[index]));
}

}  // namespace

void order_nodes(Draft& draft, Diagnostics& diagnostics) {
    std::vector<int> order;
    Orderer(draft, diagnostics).append(none, order);
    std::vector<int> position(order.size());
    for (int i = 0; i < std::ssize(order); i++) position[order[i]] = i;

    permute(draft.nodes, order);
    permute(draft.flow.nodes, order);
    for (Link& link : draft.flow.links) {
        link.from.node = position[link.from.node];
        link.to.node = position[link.to.node];
    }
    for (Loop& loop : draft.flow.loops) {
        const int size = loop.end_node - loop.first_node;
        if (size > 0)
            loop.first_node =
                *std::min_element(position.begin() + loop.first_node, position.begin() + loop.end_node);
        loop.end_node = loop.first_node + size;
        for (LoopVariable& variable : loop.variables)
            if (variable.setting == none) variable.port.node = position[variable.port.node];
    }
}

}  // namespace udop
