#include "profiler/profiler.hpp"

#include <fmt/format.h>

#include "model/planning/patterns.hpp"
#include "profiler/database.hpp"
#include "profiler/estimates.hpp"
#include "profiler/keys.hpp"
#include "profiler/rehearsal.hpp"
#include "profiler/samples.hpp"

namespace udop {
namespace {

void recall(const ProfileDatabase& database, Probe& probe) {
    std::optional<StoredTime> stored = database.find(probe.key);
    if (!stored) stored = database.find(probe.graph_key);
    if (!stored) return;
    probe.tried = true;
    probe.seconds = stored->seconds;
}

/// The probe that each node is to be timed on next. Empty once there is none.
Cast next_round(Probes& probes) {
    Cast round;
    for (std::vector<Probe>& of_node : probes) round.push_back(next_probe(of_node));
    if (std::ranges::count(round, nullptr) == std::ssize(round)) round.clear();
    return round;
}

/// Adds the nodes that feed those of the round or share a loop with them, each on its fastest known probe.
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
        if (cast[node] != nullptr || probes[node].empty()) continue;
        cast[node] = &*std::ranges::min_element(
            probes[node], {}, [](const Probe& probe) { return std::pair(!probe.seconds, probe.seconds); });
    }
    return cast;
}

std::string describe_round(const Dataflow& flow, const Cast& round) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> names;
    for (std::size_t node = 0; node < round.size(); node++) {
        if (round[node] == nullptr) continue;
        const Pattern& pattern = round[node]->pattern;
        names.push_back(
            fmt::format("{} ({}{})", flow.nodes[node].name, pattern.kernel->name,
                        pattern.workers > 1 ? fmt::format(" on {} workers", pattern.workers) : ""));
    }
    if (names.size() > most_named + 1) {
        names[most_named] = fmt::format("and {} more", names.size() - most_named);
        names.resize(most_named + 1);
    }
    return fmt::format("profiling {}", fmt::join(names, ", "));
}

std::vector<StoredTime> times_of(const Cast& round, const Timings& timings) {
    std::vector<StoredTime> times;
    for (std::size_t node = 0; node < round.size(); node++) {
        const Probe* probe = round[node];
        if (probe == nullptr) continue;
        const std::optional<double> seconds = typical_seconds(timings.stages[node].samples);
        times.push_back({seconds ? probe->key : probe->graph_key, probe->pattern.kernel->name,
                         probe->pattern.workers, seconds});
    }
    return times;
}

/// Each trial times one more probe of every node, until all that are worth it are in the database.
void measure(const Application& app, Probes& probes, const Toolchain& toolchain,
             const ProfileOptions& options) {
    ProfileDatabase database(options.database.empty() ? toolchain.cache_folder / "profile.db"
                                                      : options.database);
    assign_keys(app, probes, toolchain);
    std::optional<Rehearsal> rehearsal;
    std::optional<Trial> trial;
    while (true) {
        for (std::vector<Probe>& of_node : probes)
            for (Probe& probe : of_node)
                if (!probe.tried) recall(database, probe);
        const Cast round = next_round(probes);
        if (round.empty() || !options.runs_kernels) return;

        if (options.progress) options.progress(describe_round(app.flow, round));
        if (!rehearsal) rehearsal.emplace(app, kernel_uses(probes), toolchain);
        const Cast cast = with_feeders(app.flow, probes, round);
        Timings timings = rehearsal->run(cast, trial.value_or(shortest_trial));
        if (!trial) {
            trial = affordable_trial(app.flow, timings);
            if (is_longer_than_shortest(*trial)) timings = rehearsal->run(cast, *trial);
        }
        database.store(times_of(round, timings));
    }
}

}  // namespace

Costs profile(const Application& app, const Candidates& candidates, const Cluster& cluster,
              const Toolchain& toolchain, const ProfileOptions& options) {
    const std::vector<std::vector<Pattern>> patterns = list_patterns(app, candidates, cluster);
    Probes probes = list_probes(app, patterns, toolchain.machine);
    measure(app, probes, toolchain, options);
    Costs costs;
    for (int node = 0; node < std::ssize(patterns); node++)
        costs.push_back(costs_from(app, node, patterns[node], probes[node]));
    return costs;
}

}  // namespace udop
