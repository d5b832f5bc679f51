#include "pipeline/dependences.hpp"

#include <fmt/format.h>

#include <set>

#include "base/digraph.hpp"
#include "base/error.hpp"

namespace udop::pipeline {
namespace {

enum class Edges { all, undelayed, reversed };

Digraph digraph_of(const Graph& graph, Edges edges) {
    Digraph digraph(graph.parts.size());
    for (const Edge& edge : graph.edges) {
        if (edges == Edges::reversed)
            digraph.add({edge.to.part, edge.from.part});
        else if (edges == Edges::all || edge.delay == 0)
            digraph.add({edge.from.part, edge.to.part});
    }
    return digraph;
}

void check_ends(const Graph& graph, const Digraph& all) {
    std::vector<int> inputs;
    for (int index = 0; index < all.size(); index++)
        if (graph.parts[index].as<InputStream>() != nullptr) inputs.push_back(index);
    if (inputs.empty()) throw Error("the pipeline has no input stream, so nothing says when it ends");

    const Digraph reversed = digraph_of(graph, Edges::reversed);
    const Upstream fed(reversed, inputs);
    for (int index = 0; index < all.size(); index++) {
        const Part& part = graph.parts[index];
        const bool may_be_last = part.as<OutputStream>() != nullptr || part.as<HostKernel>() != nullptr;
        if (!fed.contains(index) && part.as<Constant>() == nullptr)
            throw Error(fmt::format("no input stream leads to {}: connect one", describe(part)));
        if (all.arcs_out_of[index].empty() && !may_be_last)
            throw Error(fmt::format("{} is connected to nothing that reads it", describe(part)));
        if (part.as<OutputStream>() != nullptr && all.arcs_into[index].size() > 1)
            throw Error(fmt::format("{} has {} connections, but takes one", describe(part),
                                    all.arcs_into[index].size()));
    }
}

[[noreturn]] void refuse_cycle(const Graph& graph, const Digraph& undelayed,
                               const StrongComponent& component) {
    const Arc first = undelayed.arcs[component.arcs.front()];
    std::vector<std::string> names{graph.parts[first.from].name, graph.parts[first.to].name};
    for (const int arc : Upstream(undelayed, {first.from}).path_from(first.to))
        names.push_back(graph.parts[undelayed.arcs[arc].to].name);
    throw Error(fmt::format(
        "the cycle {} has no delay, so each of its kernels waits for the one before: give one of its "
        "connections a delay, as in connect(from, to, bytes, 1)",
        fmt::join(names, " -> ")));
}

std::vector<Delays> inputs_of_parts(const Graph& graph, const Digraph& all) {
    std::vector<Delays> inputs(graph.parts.size());
    for (int input = 0; input < all.size(); input++) {
        if (graph.parts[input].as<InputStream>() == nullptr) continue;
        for (std::set<std::pair<long, int>> open{{0, input}}; !open.empty();) {
            const auto [delay, part] = open.extract(open.begin()).value();
            if (!inputs[part].emplace(input, delay).second) continue;
            for (const int arc : all.arcs_out_of[part])
                open.emplace(delay + graph.edges[arc].delay, all.arcs[arc].to);
        }
    }
    return inputs;
}

}  // namespace

Dependences find_dependences(const Graph& graph) {
    const Digraph all = digraph_of(graph, Edges::all), undelayed = digraph_of(graph, Edges::undelayed);
    check_ends(graph, all);
    Dependences dependences{.knot_of_part = std::vector<int>(graph.parts.size())};
    for (const StrongComponent& component : strong_components(undelayed)) {
        if (!component.arcs.empty()) refuse_cycle(graph, undelayed, component);
        dependences.order.push_back(component.vertices.front());
    }
    for (const StrongComponent& component : strong_components(all)) {
        for (const int part : component.vertices)
            dependences.knot_of_part[part] = static_cast<int>(dependences.knots.size());
        dependences.knots.emplace_back();
        dependences.is_cycle.push_back(!component.arcs.empty());
    }
    for (const int part : dependences.order)
        dependences.knots[dependences.knot_of_part[part]].push_back(part);
    dependences.inputs_of_part = inputs_of_parts(graph, all);
    return dependences;
}

}  // namespace udop::pipeline
