#include "model/planning/problem.hpp"

#include <limits>
#include <utility>

#include "base/fusion.hpp"
#include "base/straight_runs.hpp"
#include "model/planning/excerpts.hpp"
#include "model/planning/file_shares.hpp"
#include "model/planning/sizes.hpp"

namespace udop {
namespace {

double application_tokens(const Application& app) {
    constexpr double long_stream = 1e6;
    double tokens = 1;
    for (const NodeOrigin& origin : app.origins) {
        if (origin.rate <= 0) continue;
        tokens =
            std::max(tokens, origin.tokens ? static_cast<double>(*origin.tokens) / origin.rate : long_stream);
    }
    return tokens;
}

NodeFacts node_facts(const Application& app, int index, double tokens, Excerpts& excerpts) {
    const NodeOrigin& origin = app.origins[index];
    const Node& node = app.flow.nodes[index];
    // What fires once, as for a constant edge, is spread over the whole stream.
    const bool once = origin.tokens == 1 || origin.rate <= 0;
    NodeFacts facts{
        .rate = once ? 1 / tokens : origin.rate, .first_in_gang = index, .end_of_gang = index + 1};
    if (const int loop = outermost_loop(app.flow, index); loop != none) {
        facts.first_in_gang = app.flow.loops[loop].first_node;
        facts.end_of_gang = app.flow.loops[loop].end_node;
    }
    for (const Port& port : node.outputs) facts.known_output_bytes.push_back(known_bytes(port, node));
    facts.readings.resize(node.outputs.size());
    facts.links_of_output.resize(node.outputs.size());
    for (const Kernel* kernel : origin.kernels)
        if (kernel->steps > 1)
            facts.may_step |= usable_steps(excerpts.around(index, index + 1), index, kernel->steps) > 1;
    facts.suits_straight_calls = suits_straight_calls(node);
    return facts;
}

/// How often each loop's body runs for one token: as often as the node in it that runs least.
std::vector<double> body_iterations(const Application& app) {
    std::vector<double> iterations;
    for (const Loop& loop : app.flow.loops) {
        double least = std::numeric_limits<double>::max();
        for (int node = loop.first_node; node < loop.end_node; node++)
            least = std::min(least, app.origins[node].iterations);
        iterations.push_back(least);
    }
    return iterations;
}

}  // namespace

Problem::Problem(const Application& application, const Cluster& cluster)
    : app(application),
      flow(with_split_files(application, cluster)),
      hardware(cluster),
      tokens(application_tokens(application)) {
    Excerpts excerpts(app.flow);
    for (int node = 0; node < std::ssize(flow.nodes); node++) {
        nodes.push_back(node_facts(app, node, tokens, excerpts));
        most_firings = std::max(most_firings, nodes.back().rate * tokens);
    }
    const std::vector<double> iterations = body_iterations(app);
    for (const Link& link : flow.links) {
        nodes[link.from.node].links_out.push_back(static_cast<int>(links.size()));
        nodes[link.from.node].links_of_output[link.from.port].push_back(static_cast<int>(links.size()));
        nodes[link.to.node].links_in.push_back(static_cast<int>(links.size()));
        const Node& consumer = flow.nodes[link.to.node];
        const Port& port = consumer.inputs[link.to.port];
        // A built-in node may fire at another rate than its ports do.
        double rate = nodes[link.constant || consumer.builtin ? link.from.node : link.to.node].rate;
        if (link.loop != none) rate *= iterations[link.loop];
        links.push_back({likely_shape(port, consumer), likely_bytes(port, consumer),
                         known_bytes(port, consumer), rate, suits_a_ring(flow, link)});
        double& readings = nodes[link.from.node].readings[link.from.port];
        readings = std::max(readings, link.loop == none || link.constant ? 1 : iterations[link.loop]);
        has_delays |= link.delay > 0;
    }
    for (std::size_t index = 0; index < flow.loops.size(); index++) {
        const Loop& loop = flow.loops[index];
        bool counted = false;
        for (const LoopVariable& variable : loop.variables) {
            if (variable.setting != none) continue;
            NodeFacts& facts = nodes[variable.port.node];
            if (!std::exchange(counted, true)) facts.decisions += iterations[index];
            if (variable.is_input) continue;
            facts.readings[variable.port.port] =
                std::max(facts.readings[variable.port.port], iterations[index]);
        }
    }
}

std::vector<int> breadth_first(const Problem& problem) {
    std::vector<int> order;
    std::vector<bool> seen(problem.nodes.size());
    const auto visit = [&](int node) {
        if (!seen[node]) order.push_back(node);
        seen[node] = true;
    };
    for (int node = 0; node < problem.node_count(); node++)
        if (problem.nodes[node].links_in.empty()) visit(node);
    for (int next = 0, unseen = 0; next < problem.node_count(); next++) {
        // A cycle that no source feeds starts at its first node.
        while (next == std::ssize(order)) visit(unseen++);
        for (const int link : problem.nodes[order[next]].links_out) visit(problem.flow.links[link].to.node);
    }
    return order;
}

}  // namespace udop
