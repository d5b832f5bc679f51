#include "model/graph/rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "model/graph/buffers.hpp"

namespace udop {
namespace {

/// Guesses for the planner, where only the run can tell.
constexpr double typical_iterations = 100;
constexpr double typical_stream_length = 1000;

/// Products of counts and of rates stop here, so that the planner's own products of them stay finite.
constexpr double most_firings = 1e30;

std::vector<long> expected_steps(const ActorNetwork& network) {
    std::vector<long> limits;
    for (const GraphActor& actor : network.actors)
        limits.push_back(std::min(actor.most_steps, actor.source_count));
    return network.most_steps(limits);
}

/// Each actor's steps for one step of the source that feeds it, by its slowest input.
std::vector<double> relative_rates(const ActorNetwork& network, const std::vector<long>& steps) {
    std::vector<std::optional<double>> rates(network.actors.size());
    const auto supply = [&](int index) {
        const Stream& stream = network.streams[index];
        const auto [from, to] = network.graph.arcs[index];
        const bool just_one = network.actors[from].pace == Pace::at_end ||
                              (stream.constant && network.actors[to].most_steps == 1);
        if (just_one)
            return *rates[from] /
                   (steps[from] == endless ? typical_stream_length : std::max(steps[from], 1L));
        return *rates[from] * (stream.take.period / stream.put.period).approximate();
    };
    std::vector<double> result(rates.size());
    for (const StrongComponent& component : strong_components(network.graph))
        for (const int actor : component.vertices) {
            std::optional<double> slowest;
            for (const int input : network.graph.arcs_into[actor])
                if (rates[network.graph.arcs[input].from] &&
                    (!network.streams[input].constant || network.actors[actor].most_steps == 1))
                    slowest = std::min(supply(input), slowest.value_or(supply(input)));
            rates[actor] = result[actor] = std::clamp(slowest.value_or(1), 1 / most_firings, most_firings);
        }
    return result;
}

double iterations_of(const Dataflow& flow, int node) {
    double product = 1;
    for (int loop = flow.nodes[node].loop; loop != none; loop = flow.loops[loop].parent) {
        const int count = flow.loops[loop].count;
        product *= count == none ? typical_iterations : as_real(flow.settings[count].value);
    }
    return std::min(product, most_firings);
}

void record_estimates(Draft& draft, const ActorNetwork& network, const std::vector<long>& steps) {
    const std::vector<double> rates = relative_rates(network, steps);
    for (int actor = 0; actor < network.graph.size(); actor++)
        for (int node = network.actors[actor].node; node < network.actors[actor].end_node; node++) {
            NodeOrigin& origin = draft.nodes[node].origin;
            origin.iterations = iterations_of(draft.flow, node);
            origin.rate = rates[actor];
            if (steps[actor] != endless) origin.tokens = steps[actor];
        }
}

void warn_of_second_tokens(const ActorNetwork& network, const Draft& draft, Diagnostics& diagnostics) {
    for (const Stream& stream : network.streams) {
        const int node = draft.flow.links[stream.link].to.node;
        const long tokens = draft.nodes[node].origin.tokens.value_or(0);
        if (draft.flow.nodes[node].builtin == Builtin::write_npy &&
            draft.value_of(node, "stream") == Value(false) && tokens > 1 && stream.gaps == none)
            diagnostics.add(as_warning(draft.about_node(
                node,
                fmt::format("{} writes one token, but gets up to {}", draft.flow.nodes[node].name, tokens),
                R"(the second stops the run; set "stream": true to write them all)")));
    }
}

/// A deadlock is a ring of actors that wait for one another, so each block can be solved on its own, and a
/// stream that is in none needs room for one token only.
void solve_block(const ActorNetwork& block, Draft& draft, Diagnostics& diagnostics) try {
    if (!check_collects(block, draft, diagnostics)) return;
    if (const std::optional<Timing> timing = balance(block, draft, diagnostics))
        size_buffers(block, *timing, draft, diagnostics);
} catch (const std::overflow_error&) {
    diagnostics.add(
        draft.about_node(block.actors.back().node,
                         fmt::format("the rates on the paths to {} are too extreme to compare exactly",
                                     block.actors.back().name),
                         "use fewer or smaller rate changes between a fork and its join"));
}

/// All streams but the constant ones whose token needs only first tokens. No full buffer can hold such a token
/// up, so it is as good as one from a source of its own.
std::vector<int> coupling_streams(const ActorNetwork& network) {
    std::vector<bool> starts_at_once(network.actors.size());
    const auto is_prompt = [&](int index) {
        const int from = network.graph.arcs[index].from;
        const GraphActor& producer = network.actors[from];
        const Stream& stream = network.streams[index];
        return starts_at_once[from] && producer.pace == Pace::steady && !producer.drops_gaps &&
               stream.put.phase == 0 && stream.take.period == 1;
    };
    for (int actor = 0; actor < network.graph.size(); actor++)
        starts_at_once[actor] = std::ranges::all_of(network.graph.arcs_into[actor], is_prompt);
    std::vector<int> streams;
    for (int stream = 0; stream < std::ssize(network.streams); stream++)
        if (!network.streams[stream].constant || !is_prompt(stream)) streams.push_back(stream);
    return streams;
}

}  // namespace

void solve_rates(Draft& draft, Diagnostics& diagnostics) {
    ActorNetwork network = make_network(draft);
    const std::vector<long> steps = expected_steps(network);
    for (int stream = 0; stream < std::ssize(network.streams); stream++)
        network.streams[stream].expected =
            network.tokens_after(stream, steps[network.graph.arcs[stream].from]);
    record_estimates(draft, network, steps);
    warn_of_second_tokens(network, draft, diagnostics);
    const ActorNetwork coupled = network.part(coupling_streams(network));
    for (const std::vector<int>& streams : cyclic_blocks(coupled.graph))
        solve_block(coupled.part(streams), draft, diagnostics);
}

}  // namespace udop
