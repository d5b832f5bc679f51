#pragma once

#include <functional>
#include <vector>

namespace udop {

struct Arc {
    int from = 0;
    int to = 0;
};

/// Vertices and arcs, both numbered from 0. No algorithm here recurses, since a graph may be one long chain.
struct Digraph {
    std::vector<Arc> arcs;
    std::vector<std::vector<int>> arcs_into;
    std::vector<std::vector<int>> arcs_out_of;

    explicit Digraph(std::size_t vertices = 0) : arcs_into(vertices), arcs_out_of(vertices) {}
    [[nodiscard]] int size() const { return static_cast<int>(arcs_into.size()); }
    void add(Arc arc);
};

/// Vertices that all reach one another, in rising order, and the arcs among them: none without a cycle.
struct StrongComponent {
    std::vector<int> vertices;
    std::vector<int> arcs;
};

/// Each comes after those that feed it. Vertices that are in such an order already keep it.
std::vector<StrongComponent> strong_components(const Digraph& graph);

/// The component alone, with its vertices and arcs numbered as it lists them.
Digraph subgraph_of(const Digraph& graph, const StrongComponent& component);

/// The arcs, in rising order, of each largest part in which any two lie on a cycle if directions are ignored.
/// An arc that is on no such cycle is in no part.
std::vector<std::vector<int>> cyclic_blocks(const Digraph& graph);

/// The vertices from which the targets can be reached, over the arcs that `follow` accepts.
class Upstream {
public:
    Upstream(const Digraph& graph, const std::vector<int>& targets,
             const std::function<bool(int)>& follow = {});

    [[nodiscard]] const std::vector<int>& nearest_first() const { return found_; }
    [[nodiscard]] bool contains(int vertex) const { return reached_[vertex]; }
    /// The arcs of a shortest path from a vertex that it contains to a target.
    [[nodiscard]] std::vector<int> path_from(int vertex) const;

private:
    const Digraph& graph_;
    std::vector<int> found_;
    std::vector<bool> reached_;
    std::vector<int> next_arc_;
};

}  // namespace udop
