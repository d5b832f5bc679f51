#include "profiler/tiling_survey.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "model/planning/fused_costs.hpp"

namespace udop {
namespace {

/// Thrown where no token reaches the nodes in so short a trial.
struct Unreached : std::exception {};

/// The loops that feed the nodes or lie around theirs make one iteration, and theirs emits only at its end.
Dataflow focused_on(Dataflow flow, const Fusable& range) {
    const auto once = static_cast<int>(flow.settings.size());
    flow.settings.push_back({.name = "trial.once", .value = std::int64_t{1}});
    for (int index = 0; index < std::ssize(flow.loops); index++) {
        flow.loops[index].every = none;
        if (index != flow.nodes[range.first_node].loop) flow.loops[index].count = once;
    }
    return flow;
}

/// Enough passes to get past fresh memory and the clock's grain, as far as they are quick.
Trial trial_of(bool is_in_loop, long depth, double iteration_seconds) {
    constexpr double wanted_seconds = 0.08, slow_seconds = 0.4, most_iterations = 256, most_repeats = 5;
    const double pass_seconds = iteration_seconds * static_cast<double>(depth);
    const double least = pass_seconds > slow_seconds ? 2 : 3;
    const double most = is_in_loop ? most_iterations / static_cast<double>(depth) : most_repeats;
    const long passes = std::lround(std::clamp(wanted_seconds / pass_seconds + 1, least, most));
    return {.tokens = 1, .iterations = is_in_loop ? passes * depth : 1, .repeats = is_in_loop ? 1 : passes};
}

/// The lower quartile of the iterations, which leaves out the first pass and those that other programs disturbed.
double undisturbed_seconds(const Timings& timings, const Fusable& range) {
    std::vector<double> totals = timings.stages[range.first_node].samples;
    for (int node = range.first_node + 1; node < range.end_node; node++) {
        const std::vector<double>& samples = timings.stages[node].samples;
        totals.resize(std::min(totals.size(), samples.size()));
        std::transform(totals.begin(), totals.end(), samples.begin(), totals.begin(), std::plus());
    }
    if (totals.empty()) throw Unreached();
    std::ranges::sort(totals);
    return totals[(totals.size() - 1) / 4];
}

std::string describe_range(const Dataflow& flow, const Fusable& range) {
    const std::string& first = flow.nodes[range.first_node].name;
    return range.size() == 1 ? first : fmt::format("{} to {}", first, flow.nodes[range.end_node - 1].name);
}

}  // namespace

TilingSurvey::TilingSurvey(const Application& app, const Keys& keys, const KindSurvey& survey,
                           const std::vector<Fusable>& ranges)
    : app_(app), keys_(keys), survey_(survey) {
    for (const Fusable& range : ranges) {
        std::optional<TilingProbe> probe = tiling_probe(app, range, survey);
        if (probe && probe->is_worth_timing &&
            std::ranges::count(probes_, probe->key, &TilingProbe::key) == 0)
            probes_.push_back(std::move(*probe));
    }
}

bool TilingSurvey::is_complete(const ProfileDatabase& database) const {
    const auto is_stored = [&](const TilingProbe& probe) { return database.find(probe.key).has_value(); };
    return !database.is_writable() || std::ranges::all_of(probes_, is_stored);
}

void TilingSurvey::measure(Venue& venue, ProfileDatabase& database, const Progress& progress,
                           bool again) const {
    if (!database.is_writable()) return;
    std::vector<const TilingProbe*> pending;
    for (const TilingProbe& probe : probes_)
        if (again || !database.find(probe.key)) pending.push_back(&probe);
    for (const TilingProbe* probe : pending) {
        progress("profiling tilings of " + describe_range(app_.flow, probe->space.range));
        database.store({search(*probe, venue, tiling_budget / static_cast<double>(pending.size()), progress)},
                       again ? ProfileDatabase::Keep::last : ProfileDatabase::Keep::first);
    }
}

StoredTime TilingSurvey::search(const TilingProbe& probe, Venue& venue, double budget,
                                const Progress& progress) const {
    using Clock = std::chrono::steady_clock;
    const TilingSpace& space = probe.space;
    const Fusable& range = space.range;
    const Dataflow flow = focused_on(app_.flow, range);
    const auto timer = [&](std::size_t lineup, const std::optional<Tiling>& tiling) {
        const Clock::time_point start = Clock::now();
        std::vector<Fusion> fusions;
        if (tiling) fusions.push_back({range.first_node, range.end_node, *tiling});
        const Trial trial = trial_of(flow.nodes[range.first_node].loop != none, tiling ? tiling->depth : 1,
                                     seconds_of(probe.lineups.front()));
        const Cast cast = cast_of(flow, survey_.probes(), range, probe.lineups[lineup]);
        const double seconds = undisturbed_seconds(rehearse(app_, flow, cast, trial, venue, fusions), range);
        return TilingTime{seconds, std::chrono::duration<double>(Clock::now() - start).count()};
    };
    StoredTime unmeasured =
        row_of(probe, {.tiling = modelled_tiling(range, space.grid, space.workers, space.caches)});
    unmeasured.seconds.reset();
    try {
        return row_of(probe, search_tiling(space, timer, budget));
    } catch (const Unreached&) {
        unmeasured.tiling.reset();
    } catch (const DiagnosticError& error) {
        progress(fmt::format("gave up on those tilings, since {}", error.diagnostic().message));
    }
    return unmeasured;
}

StoredTime TilingSurvey::row_of(const TilingProbe& probe, const FoundTiling& found) const {
    const Fusable& range = probe.space.range;
    const JointProbe& lineup = probe.lineups[found.lineup];
    StoredTiling stored{.tiling = found.tiling, .ratio = found.ratio};
    // The search compared with the fastest kernels, and a plan applies the ratio to these kernels' own times.
    if (found.ratio < worthwhile_ratio || is_pin(range.pin))
        stored.ratio *= seconds_of(probe.lineups.front()) / seconds_of(lineup);
    std::vector<std::string> udops;
    for (int node = range.first_node; node < range.end_node; node++) {
        stored.kernels.push_back(lineup[node - range.first_node].pattern.kernel->name);
        udops.push_back(app_.origins[node].component->udop.name);
    }
    StoredTime row = keys_.trial_row(survey_.kind(), range.first_node, lineup.front());
    row.key = probe.key;
    row.udop = fmt::to_string(fmt::join(udops, "+"));
    row.kernel = fmt::to_string(fmt::join(stored.kernels, "+"));
    row.shapes += fmt::format(" (depth {}, tile {})", found.tiling.depth, fmt::join(found.tiling.tile, "x"));
    row.seconds = found.seconds;
    row.tiling = std::move(stored);
    return row;
}

}  // namespace udop
