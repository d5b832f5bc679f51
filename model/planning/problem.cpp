#include "model/planning/problem.hpp"

#include <limits>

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

NodeFacts node_facts(const Application& app, int index, double tokens) {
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
    : app(application), flow(application.flow), hardware(cluster), tokens(application_tokens(application)) {
    for (int node = 0; node < std::ssize(flow.nodes); node++) {
        nodes.push_back(node_facts(app, node, tokens));
        most_firings = std::max(most_firings, nodes.back().rate * tokens);
    }
    const std::vector<double> iterations = body_iterations(app);
    for (const Link& link : flow.links) {
        nodes[link.from.node].links_out.push_back(static_cast<int>(links.size()));
        nodes[link.to.node].links_in.push_back(static_cast<int>(links.size()));
        const Node& consumer = flow.nodes[link.to.node];
        const Port& port = consumer.inputs[link.to.port];
        // A built-in node may fire at another rate than its ports do.
        double rate = nodes[link.constant || consumer.builtin ? link.from.node : link.to.node].rate;
        if (link.loop != none) rate *= iterations[link.loop];
        links.push_back(
            {likely_shape(port, consumer), likely_bytes(port, consumer), known_bytes(port, consumer), rate});
    }
}

}  // namespace udop
