#include "profiler/lengths.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "toolchain/hash.hpp"

namespace udop {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// How often the loop's body runs for a token at most, if `until` loops stop after `limit` iterations.
double most_iterations(const Dataflow& flow, int loop, double limit) {
    double product = 1;
    for (; loop != none; loop = flow.loops[loop].parent) {
        const Loop& around = flow.loops[loop];
        const double count = around.count == none ? endless : as_real(flow.settings[around.count].value);
        product *= around.until ? std::min(count, limit) : count;
    }
    return product;
}

/// An `until` loop's count only cuts it short, and so is left out.
std::string loops_key(const Dataflow& flow) {
    Hasher hasher;
    const auto add_setting = [&](int setting) {
        hasher.add(setting == none ? "" : to_string(flow.settings[setting].value));
    };
    for (const Loop& loop : flow.loops) {
        hasher.add(
            fmt::format("{} {} {}", loop.first_node, loop.end_node, loop.until ? loop.until->text() : ""));
        add_setting(loop.until ? none : loop.count);
        add_setting(loop.every);
        for (const LoopVariable& variable : loop.variables) add_setting(variable.setting);
    }
    return hasher.hex();
}

void apply_iterations(const std::map<int, double>& known, Application& app) {
    const Dataflow& flow = app.flow;
    for (std::size_t node = 0; node < flow.nodes.size(); node++) {
        double inner = 1;
        for (int loop = flow.nodes[node].loop; loop != none; loop = flow.loops[loop].parent) {
            if (const auto found = known.find(loop); found != known.end()) {
                app.origins[node].iterations = inner * found->second;
                break;
            }
            if (flow.loops[loop].until) break;
            inner *= as_real(flow.settings[flow.loops[loop].count].value);
        }
    }
}

void apply_tokens(const std::map<int, double>& known, Application& app) {
    double longest = 1;
    for (const auto& [node, tokens] : known)
        if (app.flow.nodes[node].inputs.empty()) longest = std::max(longest, tokens);
    for (const auto& [node, tokens] : known) {
        app.origins[node].tokens = std::max(std::lround(tokens), 1L);
        app.origins[node].rate = std::max(tokens, 1.0) / longest;
    }
}

/// The nodes of the `until` loops on their fastest probes, with all that those need.
Cast looping_cast(const Dataflow& flow, const std::vector<Length>& lengths, const Probes& probes) {
    Cast cast(flow.nodes.size());
    for (const Length& length : lengths)
        for (const Probe& probe : probes[length.nodes.front()])
            if (const Probe*& chosen = cast[length.nodes.front()];
                length.loop != none && !probe.excerpt && probe.seconds &&
                (chosen == nullptr || probe.seconds < chosen->seconds))
                chosen = &probe;
    return with_feeders(flow, probes, cast);
}

}  // namespace

std::vector<Length> open_lengths(const Application& app, const std::string& graph_key) {
    const Dataflow& flow = app.flow;
    const std::string surroundings = graph_key + loops_key(flow);
    const auto row = [&](const std::string& udop, const std::string& what) {
        return StoredTime{.key = Hasher().add(surroundings).add(what).hex(), .udop = udop, .shapes = what};
    };
    std::vector<Length> lengths;
    for (int index = 0; index < std::ssize(flow.loops); index++) {
        const Loop& loop = flow.loops[index];
        if (!loop.until) continue;
        Length length{row("loop", "iterations of " + loop.name), index};
        for (int node = loop.first_node; node < loop.end_node; node++)
            if (flow.nodes[node].loop == index) length.nodes.push_back(node);
        if (const double most = most_iterations(flow, index, endless); most < endless) length.most = most;
        if (!length.nodes.empty()) lengths.push_back(std::move(length));
    }
    for (int node = 0; node < std::ssize(flow.nodes); node++)
        if (const NodeOrigin& origin = app.origins[node]; !origin.tokens)
            lengths.push_back(
                {row(origin.component->udop.name, "tokens of " + flow.nodes[node].name), none, {node}});
    return lengths;
}

void apply_lengths(const std::vector<Length>& lengths, const ProfileDatabase& database, Application& app) {
    std::map<int, double> iterations;
    std::map<int, double> tokens;
    for (const Length& length : lengths) {
        const std::optional<StoredTime> stored = database.find(length.row.key);
        if (!stored || !stored->length) continue;
        if (length.loop == none)
            tokens[length.nodes.front()] = *stored->length;
        else
            iterations[length.loop] = std::min(std::max(*stored->length, 1.0), length.most.value_or(endless));
    }
    apply_iterations(iterations, app);
    apply_tokens(tokens, app);
}

std::optional<long> affordable_iterations(const Application& app, const std::vector<Length>& lengths,
                                          const Probes& probes, const ProfileDatabase& database) {
    constexpr double budget_seconds = 1.5,
                     least_firing_seconds = 5e-6;  // Each firing leaves a sample to read.
    const auto is_open = [&](const Length& length) {
        return length.loop != none && !database.find(length.row.key);
    };
    if (std::ranges::none_of(lengths, is_open)) return std::nullopt;

    const Cast cast = looping_cast(app.flow, lengths, probes);
    if (std::ranges::count(cast, nullptr) == std::ssize(cast)) return std::nullopt;
    const auto seconds_of = [&](long limit) {
        double seconds = 0;
        for (std::size_t node = 0; node < cast.size(); node++)
            if (cast[node] != nullptr)
                seconds += std::max(cast[node]->seconds.value_or(0), least_firing_seconds) *
                           most_iterations(app.flow, app.flow.nodes[node].loop, static_cast<double>(limit));
        return seconds;
    };
    std::optional<long> affordable;
    for (long limit = 8; limit < 1 << 20 && seconds_of(limit) <= budget_seconds; limit += limit / 4)
        affordable = limit;
    return affordable;
}

std::vector<StoredTime> run_loops(const Application& app, const std::vector<Length>& lengths,
                                  const Probes& probes, long iterations, Venue& venue) {
    Dataflow flow = app.flow;
    for (Loop& loop : flow.loops) {
        if (!loop.until || (loop.count != none && as_integer(flow.settings[loop.count].value) <= iterations))
            continue;
        loop.count = static_cast<int>(flow.settings.size());
        flow.settings.push_back({.name = loop.name + ".trial_count", .value = std::int64_t{iterations}});
    }
    Timings timings;
    try {
        const Trial trial{.tokens = 1, .iterations = unbounded, .repeats = 1};
        timings = rehearse(app, flow, looping_cast(flow, lengths, probes), trial, venue);
    } catch (const DiagnosticError&) {
        // What fails only after many iterations is for the real run to report, so no loop gets a figure.
        timings.stages.assign(flow.nodes.size(), {});
    }
    const auto made = [&](int loop) {
        long most = loop == none ? 1 : 0;
        for (std::size_t node = 0; node < flow.nodes.size() && loop != none; node++)
            if (flow.nodes[node].loop == loop) most = std::max(most, timings.stages[node].iterations);
        return static_cast<double>(most);
    };
    std::vector<StoredTime> rows;
    for (const Length& length : lengths) {
        if (length.loop == none) continue;
        const Loop& loop = flow.loops[length.loop];
        StoredTime& row = rows.emplace_back(length.row);
        // A node that sits the trial out ends its loop with a gap.
        const bool all_ran =
            std::all_of(timings.stages.begin() + loop.first_node, timings.stages.begin() + loop.end_node,
                        [](const StageTiming& stage) { return stage.iterations > 0; });
        const double most = made(loop.parent) * as_real(flow.settings[loop.count].value);
        // A trial stops a loop with `every` at its first token.
        const bool emits_early = flow.loops[outermost_loop(flow, loop.first_node)].every != none;
        if (all_ran && !emits_early && made(length.loop) < most) row.length = made(length.loop);
    }
    return rows;
}

}  // namespace udop
