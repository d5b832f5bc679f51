#include "model/graph/network.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace udop {
namespace {

long integer_setting(const Dataflow& flow, int setting) {
    return setting == none ? endless : as_integer(flow.settings[setting].value);
}

bool may_skip(const Draft& draft, int node) {
    return std::ranges::any_of(draft.nodes[node].origin.kernels, [&](const Kernel* kernel) {
        return (kernel->fire.returns_status && draft.flow.nodes[node].split.empty()) ||
               (kernel->shape && kernel->shape->returns_status);
    });
}

/// Frame k needs the rows below k × hop + size, and each step brings `rows` of them.
void pace_window(GraphActor& actor, const Draft& draft) {
    const Node& node = draft.flow.nodes[actor.node];
    const long size = as_integer(*draft.value_of(actor.node, "size"));
    const long hop = as_integer(*draft.value_of(actor.node, "hop"));
    long rows = node.inputs.front().axes.empty() ? 1 : node.dimensions.front().extent.value_or(0);
    if (rows == 0) {
        actor.pace = Pace::varying;
        rows = 1;
    }
    const long grain = std::gcd(rows, hop);
    actor.output = {Rational(hop) / rows, Rational((size - 1) / grain * grain) / rows};
    actor.emits_tail = draft.value_of(actor.node, "tail") != Value("drop");
    actor.drops_gaps = true;
    actor.rate_settings = {draft.setting_of(actor.node, "hop")};
}

GraphActor node_actor(const Draft& draft, int index) {
    const Node& node = draft.flow.nodes[index];
    GraphActor actor{.name = node.name, .node = index, .end_node = index + 1};
    actor.source_count =
        std::min(integer_setting(draft.flow, node.count), draft.nodes[index].file_tokens.value_or(endless));
    if (node.builtin == Builtin::every || node.builtin == Builtin::take)
        actor.rate_settings = {draft.setting_of(index, "n")};
    if (node.builtin == Builtin::every) actor.output.period = as_integer(*draft.value_of(index, "n"));
    if (node.builtin == Builtin::take) actor.most_steps = as_integer(*draft.value_of(index, "n"));
    if (node.builtin == Builtin::collect) actor.pace = Pace::at_end;
    if (node.builtin == Builtin::window) pace_window(actor, draft);
    return actor;
}

GraphActor loop_actor(const Dataflow& flow, int index) {
    const Loop& loop = flow.loops[index];
    GraphActor actor{.name = loop.name, .node = loop.first_node, .end_node = loop.end_node, .loop = index};
    actor.source_count = integer_setting(flow, loop.firings);
    if (loop.every == none) return actor;
    actor.rate_settings = {loop.count, loop.every};
    const long count = integer_setting(flow, loop.count);
    const long every = integer_setting(flow, loop.every);
    if (count <= every) return actor;
    actor.drops_gaps = true;
    if (loop.until)
        actor.pace = Pace::varying;
    else
        actor.output.period = Rational(1) / (Rational(count) / every).ceil();
    return actor;
}

Stream make_stream(const Dataflow& flow, int index, const GraphActor& producer) {
    const Link& link = flow.links[index];
    const Node& from = flow.nodes[link.from.node];
    const Node& to = flow.nodes[link.to.node];
    Stream stream{.link = index, .put = producer.output, .delay = link.delay, .constant = link.constant};
    if (from.builtin == Builtin::deal) stream.put = {std::ssize(from.outputs), link.from.port};
    if (to.builtin == Builtin::merge) stream.take = {std::ssize(to.inputs), link.to.port};
    return stream;
}

/// Numbers the patterns of gaps, and leaves `drops_gaps` only on the actors that can meet one.
void trace_gaps(ActorNetwork& network, const Draft& draft) {
    int patterns = 0;
    for (int index = 0; index < network.graph.size(); index++) {
        GraphActor& actor = network.actors[index];
        const std::optional<Builtin> builtin = draft.flow.nodes[actor.node].builtin;
        std::set<int> met;
        for (const int input : network.graph.arcs_into[index]) met.insert(network.streams[input].gaps);
        met.erase(none);
        for (int node = actor.node; node < actor.end_node; node++)
            if (may_skip(draft, node)) met.insert(patterns++);
        actor.drops_gaps = actor.drops_gaps && !met.empty();
        if (met.empty() || builtin == Builtin::window || builtin == Builtin::collect) continue;

        const int passed_on = met.size() == 1 && builtin != Builtin::merge ? *met.begin() : patterns++;
        for (const int output : network.graph.arcs_out_of[index]) {
            Stream& stream = network.streams[output];
            const bool keeps_indices = stream.put.period == 1 && !actor.drops_gaps && !stream.constant;
            if (stream.delay == 0) stream.gaps = keeps_indices ? passed_on : patterns++;
        }
    }
}

}  // namespace

long add_counts(long a, long b) { return a > endless - b ? endless : a + b; }

long StreamTap::tokens_after(long steps) const {
    return steps == endless ? endless : std::max(((steps - phase) / period).ceil(), 0L);
}

long StreamTap::steps_with(long tokens) const {
    return tokens == endless ? endless : (phase + tokens * period).floor();
}

ActorNetwork ActorNetwork::part(const std::vector<int>& chosen) const {
    std::map<int, int> numbers;
    for (const int stream : chosen) numbers[graph.arcs[stream].from] = numbers[graph.arcs[stream].to] = none;
    ActorNetwork part{.graph = Digraph(numbers.size())};
    for (auto& [actor, number] : numbers) {
        number = static_cast<int>(part.actors.size());
        part.actors.push_back(actors[actor]);
    }
    for (const int stream : chosen) {
        part.streams.push_back(streams[stream]);
        part.graph.add({numbers[graph.arcs[stream].from], numbers[graph.arcs[stream].to]});
    }
    return part;
}

std::string ActorNetwork::describe(const std::vector<int>& path, const Draft& draft) const {
    std::string text;
    for (const int stream : path) text += actors[graph.arcs[stream].from].name + " -> ";
    return text + draft.input_name(draft.flow.links[streams[path.back()].link].to);
}

long ActorNetwork::tokens_after(int stream, long steps) const {
    const GraphActor& producer = actors[graph.arcs[stream].from];
    if (producer.pace == Pace::at_end) return 1;
    if (steps == 0) return 0;
    if (producer.pace == Pace::varying) return endless;
    return add_counts(streams[stream].put.tokens_after(steps), producer.emits_tail ? 1 : 0);
}

std::vector<long> ActorNetwork::most_steps(std::vector<long> limits) const {
    for (const StrongComponent& component : strong_components(graph))
        for (const int actor : component.vertices)
            for (const int input : graph.arcs_into[actor]) {
                const Stream& stream = streams[input];
                const long tokens =
                    add_counts(tokens_after(input, limits[graph.arcs[input].from]), stream.delay);
                if (!stream.constant) limits[actor] = std::min(limits[actor], stream.take.steps_with(tokens));
            }
    return limits;
}

ActorNetwork make_network(const Draft& draft) {
    const Dataflow& flow = draft.flow;
    ActorNetwork network;
    std::vector<int> actor_of;
    for (int node = 0; node < std::ssize(flow.nodes); node++) {
        const int loop = outermost_loop(flow, node);
        if (loop == none) network.actors.push_back(node_actor(draft, node));
        if (loop != none && flow.loops[loop].first_node == node)
            network.actors.push_back(loop_actor(flow, loop));
        actor_of.push_back(static_cast<int>(network.actors.size()) - 1);
    }
    network.graph = Digraph(network.actors.size());
    for (int index = 0; index < std::ssize(flow.links); index++) {
        const Link& link = flow.links[index];
        if (link.loop != none) continue;
        network.streams.push_back(make_stream(flow, index, network.actors[actor_of[link.from.node]]));
        network.graph.add({actor_of[link.from.node], actor_of[link.to.node]});
    }
    for (int actor = 0; actor < network.graph.size(); actor++) {
        const std::vector<int>& inputs = network.graph.arcs_into[actor];
        if (!inputs.empty() &&
            std::ranges::all_of(inputs, [&](int input) { return network.streams[input].constant; }))
            network.actors[actor].most_steps = std::min(network.actors[actor].most_steps, 1L);
    }
    trace_gaps(network, draft);
    return network;
}

}  // namespace udop
