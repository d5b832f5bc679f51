#include "profiler/rehearsal.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "embedder/embedder.hpp"
#include "embedder/stage.hpp"
#include "model/planning/steps.hpp"
#include "profiler/estimates.hpp"
#include "profiler/excerpts.hpp"
#include "profiler/samples.hpp"

namespace udop {
namespace {

constexpr const char* limit_variable = "UDOP_PROFILE_TIMEOUT";

/// The seconds after which a trial counts as hung: a minute, and more for arrays that take long to go through.
double time_limit(const Application& app, const Cast& cast) {
    constexpr double least_seconds = 60, most_seconds = 1e6, margin = 30;
    if (const char* text = std::getenv(limit_variable); text != nullptr && *text != '\0') {
        char* end = nullptr;
        const double seconds = std::strtod(text, &end);
        if (*end == '\0' && seconds > 0) return std::min(seconds, most_seconds);
        throw Error(fmt::format("{} must be a positive number of seconds, not '{}'", limit_variable, text));
    }
    double seconds = least_seconds;
    for (std::size_t node = 0; node < cast.size(); node++)
        if (cast[node] != nullptr && !cast[node]->excerpt)
            seconds += margin * modelled_seconds(app.flow, app.flow.nodes[node], Target::cpu);
    return std::min(std::round(seconds), most_seconds);
}

/// Every node's first worker is on core 0, so that one node fires at a time and none disturbs another.
Stage trial_stage(const Dataflow& flow, std::size_t index, const Probe* probe) {
    const Node& node = flow.nodes[index];
    if (probe == nullptr)
        return {.parts = Point::filled(static_cast<int>(node.split.size()), 1), .workers = {Worker()}};
    std::vector<Worker> workers;
    for (long worker = 0; worker < probe->pattern.workers; worker++) {
        const auto seat = static_cast<int>(worker * probe->seats / probe->pattern.workers);
        workers.push_back({0, seat, probe->pattern.on_gpu() ? seat : none});
    }
    return make_stage(flow, static_cast<int>(index), probe->pattern, std::move(workers));
}

/// About that many iterations, but enough for a STEPS kernel to get past warming up, in calls of full length.
long in_whole_calls(long iterations, const std::vector<Stage>& stages) {
    long steps = 1;
    for (const Stage& stage : stages) steps = std::max(steps, stage.steps);
    return steps == 1 ? iterations : steps * std::max(shortest_trial.iterations, iterations / steps);
}

/// A kernel makes several steps only in a loop, so an excerpt gets one with the carries of its `original` node.
void loop_last_node(Program& program, const Dataflow& whole, int original, long steps, long calls) {
    Dataflow& flow = program.flow;
    const auto node = static_cast<int>(flow.nodes.size() - 1), loop = static_cast<int>(flow.loops.size());
    const std::string& name = flow.nodes[node].name;
    flow.loops.push_back({.name = name,
                          .first_node = node,
                          .end_node = node + 1,
                          .count = static_cast<int>(flow.settings.size())});
    flow.settings.push_back({.name = name + ".trial_count", .value = std::int64_t{steps * calls}});
    flow.nodes[node].loop = loop;
    for (const Link& link : whole.links)
        if (link.carry && link.loop == whole.nodes[original].loop)
            flow.links.push_back({{node, link.from.port}, {node, link.to.port}, loop, true});
    program.stages[node].steps = steps;
}

/// The node that the message is about, or else all whose kernels ran.
std::vector<std::size_t> suspects(const Application& app, const Cast& cast, const std::string& message) {
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < cast.size(); node++) {
        if (message.starts_with("node '" + app.flow.nodes[node].name + "' ")) return {node};
        if (cast[node] != nullptr) nodes.push_back(node);
    }
    return nodes;
}

/// What a standard component throws is about the node's parameters or data, not about its code.
std::optional<Diagnostic> refusal(const Application& app, std::size_t node, const std::string& message) {
    constexpr std::string_view mark = ": ";
    const std::string& name = app.flow.nodes[node].name;
    const std::string start = "node '" + name + "' failed";
    const std::size_t at = message.find(mark, start.size());
    if (!message.starts_with(start) || at == std::string::npos || app.flow.nodes[node].builtin ||
        !app.origins[node].component->is_standard)
        return std::nullopt;
    return Diagnostic{.place = app.origins[node].place,
                      .message = fmt::format("{}: {}", name, message.substr(at + mark.size())),
                      .node = name};
}

Diagnostic failure(const Application& app, const Cast& cast, const Outcome& outcome,
                   const std::string& message, double limit) {
    const std::vector<std::size_t> nodes = suspects(app, cast, message);
    if (nodes.size() == 1)
        if (const std::optional<Diagnostic> refused = refusal(app, nodes.front(), message)) return *refused;
    std::vector<std::string> names;
    for (const std::size_t node : nodes)
        names.push_back(cast[node] == nullptr
                            ? fmt::format("node '{}'", app.flow.nodes[node].name)
                            : fmt::format("kernel '{}' of node '{}'", cast[node]->pattern.kernel->name,
                                          app.flow.nodes[node].name));
    Diagnostic diagnostic;
    if (outcome.timed_out) {
        diagnostic.message = fmt::format("{} hangs: the profiler's trial had not ended after {} s",
                                         fmt::join(names, " or "), limit);
        diagnostic.hint = fmt::format(
            "if it is only slow, set {} to more seconds; if it waits for input, mark its UDOP EFFECTS",
            limit_variable);
    } else {
        diagnostic.message = fmt::format("{} failed in the profiler's trial: {}", fmt::join(names, " or "),
                                         message.empty() ? "the process " + describe(outcome) : message);
        if (message.find('\n') == std::string::npos)
            diagnostic.hint =
                "a trial runs in a scratch folder, without standard streams; mark a UDOP EFFECTS if it must "
                "not run there";
    }
    if (nodes.size() == 1) {
        const Probe* probe = cast[nodes.front()];
        diagnostic.place = probe != nullptr ? probe->pattern.kernel->place : app.origins[nodes.front()].place;
        diagnostic.node = app.flow.nodes[nodes.front()].name;
    }
    return diagnostic;
}

}  // namespace

Cast with_feeders(const Dataflow& flow, const Probes& probes, Cast cast) {
    std::vector<std::vector<int>> needs(cast.size());
    for (const Link& link : flow.links) needs[link.to.node].push_back(link.from.node);
    for (const Loop& loop : flow.loops) {
        for (int node = loop.first_node; node < loop.end_node; node++) {
            needs[node].push_back(loop.first_node);
            needs[loop.first_node].push_back(node);
        }
    }
    std::vector<int> pending;
    for (int node = 0; node < std::ssize(cast); node++)
        if (cast[node] != nullptr) pending.push_back(node);
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        std::ranges::copy(std::exchange(needs[node], {}), back_inserter(pending));
        if (cast[node] != nullptr) continue;
        const auto slowness = [](const Probe& probe) { return std::pair(!probe.seconds, probe.seconds); };
        for (const Probe& probe : probes[node])
            if (!probe.excerpt && (cast[node] == nullptr || slowness(probe) < slowness(*cast[node])))
                cast[node] = &probe;
    }
    return cast;
}

Timings rehearse(const Application& app, const Dataflow& flow, const Cast& cast, const Trial& trial,
                 Venue& venue, const std::vector<Fusion>& fusions) {
    Program program{.flow = flow, .trial = trial};
    for (std::size_t node = 0; node < cast.size(); node++)
        program.stages.push_back(trial_stage(flow, node, cast[node]));
    fuse(program, fusions);
    program.trial->iterations = in_whole_calls(trial.iterations, program.stages);
    const double limit = time_limit(app, cast);
    TrialResult result = venue.run(std::move(program), limit);
    if (!result.timings) throw DiagnosticError(failure(app, cast, result.outcome, result.message, limit));
    return std::move(*result.timings);
}

std::vector<std::vector<double>> rehearse_excerpts(const Application& app, Cast cast, Venue& venue) {
    constexpr long most_repeats = 5;
    std::vector<std::vector<double>> samples(cast.size());
    while (std::ranges::count(cast, nullptr) < std::ssize(cast)) {
        Program program{.flow = {.settings = app.flow.settings},
                        .trial = Trial{.tokens = 1, .iterations = unbounded, .repeats = most_repeats}};
        std::vector<std::size_t> stage_of(cast.size());
        for (std::size_t node = 0; node < cast.size(); node++) {
            if (cast[node] == nullptr) continue;
            add_isolated(program.flow, cut_down(app.flow.nodes[node], cast[node]->excerpt.value().extents));
            stage_of[node] = program.flow.nodes.size() - 1;
            program.stages.resize(stage_of[node], {.workers = {Worker()}});
            program.stages.push_back(trial_stage(program.flow, stage_of[node], cast[node]));
            const long steps = steps_of(app.flow, static_cast<int>(node), *cast[node]->pattern.kernel);
            if (steps > 1) loop_last_node(program, app.flow, static_cast<int>(node), steps, most_repeats);
        }
        TrialResult result = venue.run(std::move(program), time_limit(app, cast));
        if (result.timings) {
            for (std::size_t node = 0; node < cast.size(); node++)
                if (cast[node] != nullptr)
                    samples[node] = std::move(result.timings->stages[stage_of[node]].samples);
            break;
        }
        const std::vector<std::size_t> blamed = suspects(app, cast, result.message);
        if (cast[blamed.front()] == nullptr) break;
        for (const std::size_t node : blamed) cast[node] = nullptr;
    }
    return samples;
}

}  // namespace udop
