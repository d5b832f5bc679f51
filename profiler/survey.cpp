#include "profiler/survey.hpp"

#include <fmt/format.h>

#include <set>

#include "profiler/estimates.hpp"
#include "profiler/excerpts.hpp"
#include "profiler/samples.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {

std::string describe_round(const Dataflow& flow, const Cast& round) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> names;
    for (std::size_t node = 0; node < round.size(); node++) {
        if (round[node] == nullptr) continue;
        const Pattern& pattern = round[node]->pattern;
        const long width = round[node]->excerpt ? round[node]->width() : pattern.workers;
        const std::string workers = width > pattern.workers
                                        ? fmt::format(" on {} of {} workers", pattern.workers, width)
                                    : width > 1 ? fmt::format(" on {} workers", width)
                                                : "";
        names.push_back(fmt::format("{} ({}{})", flow.nodes[node].name, pattern.kernel->name, workers));
    }
    if (names.size() > most_named + 1) {
        names[most_named] = fmt::format("and {} more", names.size() - most_named);
        names.resize(most_named + 1);
    }
    return fmt::format("profiling {}", fmt::join(names, ", "));
}

bool is_empty(const Cast& cast) { return std::ranges::count(cast, nullptr) == std::ssize(cast); }

/// Only as much of the first samples' excess as mapping the outputs' pages can explain. The rest is noise, or
/// transfers that the scheduler counts itself.
std::optional<double> startup_of(const Node& node, const Probe& probe, const std::vector<double>& samples) {
    constexpr double most_beyond_model = 8;
    if (samples.empty() || (probe.excerpt && !node.inputs.empty())) return std::nullopt;
    const Node timed = probe.excerpt ? cut_down(node, probe.excerpt->extents) : node;
    return std::min(startup_seconds(samples), most_beyond_model * modelled_startup(timed, probe.pattern));
}

}  // namespace

KindSurvey::KindSurvey(const Application& app, const Keys& keys, const HostKind& kind, Patterns patterns,
                       const Machine& builder)
    : app_(app), keys_(keys), kind_(kind) {
    for (std::vector<Pattern>& of_node : patterns)
        std::erase_if(
            of_node, [&](const Pattern& pattern) { return !can_execute(kind.cpu, pattern.kernel, builder); });
    probes_ = list_probes(app, patterns, kind.machine, kind.sees_files);
    keys.assign(kind, probes_);
}

void KindSurvey::recall(const ProfileDatabase& database) {
    for (std::vector<Probe>& of_node : probes_) {
        for (Probe& probe : of_node) {
            if (probe.tried) continue;
            std::optional<StoredTime> stored = database.find(probe.key);
            if (!stored) stored = database.find(probe.graph_key);
            if (!stored) continue;
            probe.tried = true;
            probe.seconds = stored->seconds;
            probe.startup = stored->startup;
        }
    }
}

void KindSurvey::supersede(const Patterns& patterns) {
    for (int node = 0; node < std::ssize(patterns); node++) {
        for (const Probe& probe : probes_[node])
            superseded_.insert(superseded_.end(), {probe.key, probe.graph_key});
        for (const Pattern& pattern : patterns[node])
            superseded_.push_back(keys_.run_key(kind_, node, pattern));
    }
}

bool KindSurvey::is_complete() {
    return std::ranges::all_of(probes_,
                               [](std::vector<Probe>& of_node) { return next_probe(of_node) == nullptr; });
}

/// Whole probes come first. Like nodes share their rows, so one of them will do.
Cast KindSurvey::next_round() {
    Cast whole(probes_.size());
    Cast excerpts(probes_.size());
    std::set<std::string> keys;
    double free_bytes = excerpt_budget(kind_.machine);
    for (std::size_t node = 0; node < probes_.size(); node++) {
        const Probe* probe = next_probe(probes_[node]);
        if (probe == nullptr) continue;
        if (!probe->excerpt) {
            whole[node] = probe;
            continue;
        }
        // Arrays leave a GPU only when the trial ends, so an excerpt there has a trial to itself.
        const double bytes = probe->pattern.on_gpu()
                                 ? excerpt_budget(kind_.machine)
                                 : bytes_of(cut_down(app_.flow.nodes[node], probe->excerpt->extents));
        if (bytes > free_bytes || !keys.insert(probe->key).second) continue;
        free_bytes -= bytes;
        excerpts[node] = probe;
    }
    return is_empty(whole) ? excerpts : whole;
}

std::vector<std::vector<double>> KindSurvey::time(const Cast& round, Venue& venue) {
    const auto is_excerpt = [](const Probe* probe) { return probe != nullptr && probe->excerpt; };
    if (std::ranges::any_of(round, is_excerpt)) return rehearse_excerpts(app_, round, venue);

    const Cast cast = with_feeders(app_.flow, probes_, round);
    Timings timings = rehearse(app_, app_.flow, cast, trial_.value_or(shortest_trial), venue);
    if (!trial_) {
        trial_ = affordable_trial(app_.flow, timings);
        if (is_longer_than_shortest(*trial_)) timings = rehearse(app_, app_.flow, cast, *trial_, venue);
    }
    std::vector<std::vector<double>> samples;
    for (StageTiming& stage : timings.stages) samples.push_back(std::move(stage.samples));
    return samples;
}

void KindSurvey::measure(Venue& venue, ProfileDatabase& database, const Progress& progress) {
    for (Cast round = next_round(); !is_empty(round); round = next_round()) {
        progress(describe_round(app_.flow, round));
        const std::vector<std::vector<double>> samples = time(round, venue);
        std::vector<StoredTime> rows;
        for (int node = 0; node < std::ssize(round); node++) {
            if (round[node] == nullptr) continue;
            const Probe& probe = *round[node];
            StoredTime& row = rows.emplace_back(keys_.trial_row(kind_, node, probe));
            row.seconds = typical_seconds(samples[node]);
            row.startup = startup_of(app_.flow.nodes[node], probe, samples[node]);
            if (!row.seconds && !probe.excerpt) row.key = probe.graph_key;
        }
        database.store(rows, ProfileDatabase::Keep::first, std::exchange(superseded_, {}));
        recall(database);
    }
}

}  // namespace udop
