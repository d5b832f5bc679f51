#include "base/digraph.hpp"

#include <algorithm>

#include "base/dataflow.hpp"

namespace udop {
namespace {

/// The depth-first search that both of Tarjan's algorithms rest on.
class DepthFirst {
public:
    /// `arcs_at` lists the arcs to follow from each vertex, to whichever end is not that vertex.
    DepthFirst(const Digraph& graph, const std::vector<std::vector<int>>& arcs_at)
        : graph_(graph), arcs_at_(arcs_at), rank_(graph.size(), none), low_(graph.size()) {}

    struct Events {
        std::function<void(int vertex, int arc)> enter;
        /// For an arc to a vertex that was entered earlier: whether it leads back up.
        std::function<bool(int earlier, int arc)> climbs;
        std::function<void(int vertex, int arc, int parent)> leave;
    };

    void run(const Events& events) {
        for (int root = 0; root < graph_.size(); root++) {
            if (rank_[root] == none) enter(root, none, events);
            while (!path_.empty()) step(events);
        }
    }

    /// Whether the search from `vertex` found a way back to one entered before `other`.
    [[nodiscard]] bool climbs_above(int vertex, int other) const { return low_[vertex] < rank_[other]; }

private:
    struct Frame {
        int vertex;
        int arc;
        std::size_t next = 0;
    };

    void enter(int vertex, int arc, const Events& events) {
        rank_[vertex] = low_[vertex] = entered_++;
        path_.push_back({vertex, arc});
        events.enter(vertex, arc);
    }

    void step(const Events& events) {
        const Frame top = path_.back();
        if (top.next == arcs_at_[top.vertex].size()) {
            path_.pop_back();
            const int parent = path_.empty() ? none : path_.back().vertex;
            if (parent != none) low_[parent] = std::min(low_[parent], low_[top.vertex]);
            events.leave(top.vertex, top.arc, parent);
            return;
        }
        const int arc = arcs_at_[top.vertex][path_.back().next++];
        const int other = graph_.arcs[arc].from + graph_.arcs[arc].to - top.vertex;
        if (rank_[other] == none)
            enter(other, arc, events);
        else if (arc != top.arc && rank_[other] < rank_[top.vertex] && events.climbs(other, arc))
            low_[top.vertex] = std::min(low_[top.vertex], rank_[other]);
    }

    const Digraph& graph_;
    const std::vector<std::vector<int>>& arcs_at_;
    std::vector<int> rank_;
    std::vector<int> low_;
    std::vector<Frame> path_;
    int entered_ = 0;
};

/// Takes everything from `first` up off the stack, sorted.
std::vector<int> pop_through(std::vector<int>& stack, int first) {
    const auto begin = std::prev(std::find(stack.rbegin(), stack.rend(), first).base());
    std::vector<int> popped(begin, stack.end());
    stack.erase(begin, stack.end());
    std::ranges::sort(popped);
    return popped;
}

}  // namespace

void Digraph::add(Arc arc) {
    arcs_out_of[arc.from].push_back(static_cast<int>(arcs.size()));
    arcs_into[arc.to].push_back(static_cast<int>(arcs.size()));
    arcs.push_back(arc);
}

std::vector<StrongComponent> strong_components(const Digraph& graph) {
    std::vector<StrongComponent> components;
    std::vector<int> component_of(graph.size(), none);
    std::vector<int> stack;
    DepthFirst search(graph, graph.arcs_into);
    search.run({.enter = [&](int vertex, int) { stack.push_back(vertex); },
                .climbs = [&](int earlier, int) { return component_of[earlier] == none; },
                .leave =
                    [&](int vertex, int, int) {
                        if (search.climbs_above(vertex, vertex)) return;
                        components.push_back({.vertices = pop_through(stack, vertex)});
                        for (const int member : components.back().vertices)
                            component_of[member] = static_cast<int>(components.size()) - 1;
                    }});
    for (int arc = 0; arc < std::ssize(graph.arcs); arc++)
        if (const auto [from, to] = graph.arcs[arc]; component_of[from] == component_of[to])
            components[component_of[from]].arcs.push_back(arc);
    return components;
}

Digraph subgraph_of(const Digraph& graph, const StrongComponent& component) {
    const auto number_of = [&](int vertex) {
        return static_cast<int>(std::ranges::lower_bound(component.vertices, vertex) -
                                component.vertices.begin());
    };
    Digraph subgraph(component.vertices.size());
    for (const int arc : component.arcs)
        subgraph.add({number_of(graph.arcs[arc].from), number_of(graph.arcs[arc].to)});
    return subgraph;
}

std::vector<std::vector<int>> cyclic_blocks(const Digraph& graph) {
    std::vector<std::vector<int>> arcs_at = graph.arcs_into;
    std::vector<std::vector<int>> blocks;
    for (int arc = 0; arc < std::ssize(graph.arcs); arc++) {
        arcs_at[graph.arcs[arc].from].push_back(arc);
        if (graph.arcs[arc].from == graph.arcs[arc].to) blocks.push_back({arc});
    }
    std::vector<int> stack;
    DepthFirst search(graph, arcs_at);
    search.run({.enter = [&](int, int arc) { stack.push_back(arc); },
                .climbs =
                    [&](int, int arc) {
                        stack.push_back(arc);
                        return true;
                    },
                .leave =
                    [&](int vertex, int arc, int parent) {
                        if (parent != none && search.climbs_above(vertex, parent)) return;
                        if (std::vector<int> block = pop_through(stack, arc); block.size() > 1)
                            blocks.push_back(std::move(block));
                    }});
    return blocks;
}

Upstream::Upstream(const Digraph& graph, const std::vector<int>& targets,
                   const std::function<bool(int)>& follow)
    : graph_(graph), found_(targets), reached_(graph.size()), next_arc_(graph.size(), none) {
    for (const int target : targets) reached_[target] = true;
    for (std::size_t i = 0; i < found_.size(); i++)
        for (const int arc : graph.arcs_into[found_[i]]) {
            const int from = graph.arcs[arc].from;
            if (reached_[from] || (follow && !follow(arc))) continue;
            reached_[from] = true;
            next_arc_[from] = arc;
            found_.push_back(from);
        }
}

std::vector<int> Upstream::path_from(int vertex) const {
    std::vector<int> path;
    for (; next_arc_[vertex] != none; vertex = graph_.arcs[path.back()].to) path.push_back(next_arc_[vertex]);
    return path;
}

}  // namespace udop
