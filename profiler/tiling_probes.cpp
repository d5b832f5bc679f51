#include "profiler/tiling_probes.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "model/planning/hardware.hpp"
#include "model/planning/sizes.hpp"
#include "profiler/caches.hpp"

namespace udop {
namespace {

constexpr double streaming_speed = 8e9;  // Of a core that has the memory to itself, in bytes a second.

bool is_timed_whole(const Probe& probe) { return probe.seconds && !probe.excerpt; }

/// Each node's fastest kernel, then each node's second, and so on. Memory hides their differences until they are tiled.
std::vector<JointProbe> lineups_with(const Application& app, const Fusable& range, const Probes& probes,
                                     const Point& parts) {
    constexpr std::size_t most_lineups = 4;
    std::vector<std::vector<Probe>> ranked;
    std::size_t count = 0;
    for (int node = range.first_node; node < range.end_node; node++) {
        std::vector<Probe>& of_node = ranked.emplace_back();
        for (const Probe& probe : probes[node])
            if (is_timed_whole(probe) && can_be_tiled_as(app, node, {probe.pattern}, parts))
                of_node.emplace_back(probe).pattern.parts = parts;
        std::ranges::stable_sort(of_node, {}, &Probe::seconds);
        count = std::max(count, std::min(of_node.size(), most_lineups));
    }
    std::vector<JointProbe> lineups(count);
    for (std::size_t rank = 0; rank < count; rank++)
        for (const std::vector<Probe>& of_node : ranked)
            lineups[rank].push_back(of_node[std::min(rank, of_node.size() - 1)]);
    return lineups;
}

/// Those of the widest split, unless a narrower one is clearly faster.
std::vector<JointProbe> fastest_lineups(const Application& app, const Fusable& range, const Probes& probes) {
    constexpr double clearly = 1.25, hopeless = 2;
    Costs timed(probes.size());
    for (int node = range.first_node; node < range.end_node; node++)
        for (const Probe& probe : probes[node])
            if (is_timed_whole(probe)) timed[node].push_back({probe.pattern});
    std::vector<JointProbe> best;
    for (const Point& parts : shared_parts(app, timed, range.first_node, range.end_node)) {
        std::vector<JointProbe> lineups = lineups_with(app, range, probes, parts);
        if (best.empty() || seconds_of(lineups.front()) < seconds_of(best.front()) * clearly)
            best = std::move(lineups);
    }
    while (best.size() > 1 && seconds_of(best.back()) > seconds_of(best.front()) * hopeless) best.pop_back();
    return best;
}

std::string key_of(const Dataflow& flow, const Fusable& range, const std::vector<JointProbe>& lineups) {
    Hasher hasher;
    add_tiling(hasher.add("tiling").add(std::to_string(range.most_depth)), range.pin);
    for (const JointProbe& lineup : lineups)
        for (const Probe& probe : lineup) hasher.add(probe.key);
    const auto member = [&](PortRef end) {
        return end.node >= range.first_node && end.node < range.end_node
                   ? fmt::format("{}.{}", end.node - range.first_node, end.port)
                   : "";
    };
    for (const Link& link : flow.links)
        if (!member(link.from).empty() && !member(link.to).empty())
            hasher.add(fmt::format("{} {} {}", member(link.from), member(link.to), link.carry));
    return hasher.hex();
}

/// The seconds of an iteration on GPUs, which are infinite unless each node was timed there.
double gpu_seconds(const Fusable& range, const Probes& probes) {
    double total = 0;
    for (int node = range.first_node; node < range.end_node; node++) {
        double least = never;
        for (const Probe& probe : probes[node])
            if (is_timed_whole(probe) && probe.pattern.on_gpu())
                least = std::min(least, probe.seconds.value_or(never));
        total += least;
    }
    return total;
}

bool is_worth_timing(const Dataflow& flow, const TilingProbe& probe, const Probes& probes) {
    constexpr double least_passes = 2, least_trials = 6, hopeful_ratio = 1.02, most_gain = 4;
    const auto& [range, grid, workers, caches, lineups] = probe.space;
    if (fits_own_caches(grid, workers, caches)) return false;

    const long depth = modelled_tiling(range, grid, workers, caches).depth;
    const double seconds = seconds_of(probe.lineups.front());
    double trial_seconds = seconds * static_cast<double>(depth - 1);
    for (const Probe* player : cast_of(flow, probes, range, probe.lineups.front()))
        if (player != nullptr) trial_seconds += player->seconds.value_or(0);
    if (trial_seconds * least_passes * least_trials > tiling_budget) return false;

    return is_pin(range.pin) || (modelled_ratio(flow, range, depth, seconds * static_cast<double>(workers),
                                                workers) < hopeful_ratio &&
                                 seconds < gpu_seconds(range, probes) * most_gain);
}

}  // namespace

double seconds_of(const JointProbe& lineup) {
    double seconds = 0;
    for (const Probe& probe : lineup) seconds += probe.seconds.value_or(0);
    return seconds;
}

bool has_fixed_grid(const Dataflow& flow, const Fusable& range) {
    const Node& first = flow.nodes[range.first_node];
    return std::ranges::count(split_extents(first, fixed_extents(first)), -1) == 0;
}

Grid likely_grid(const Dataflow& flow, const Fusable& range, double core_seconds) {
    Grid grid = grid_of(flow, range.first_node, range.end_node);
    if (has_fixed_grid(flow, range)) return grid;
    const double growth = std::pow(core_seconds * streaming_speed / grid.bytes(),
                                   1 / static_cast<double>(std::ranges::count(grid.is_guessed, true)));
    for (int axis = 0; axis < grid.extents.rank(); axis++)
        if (grid.is_guessed[axis])
            grid.extents[axis] = std::max(std::lround(static_cast<double>(grid.extents[axis]) * growth), 1L);
    return grid;
}

double modelled_ratio(const Dataflow& flow, const Fusable& range, long depth, double core_seconds,
                      long neighbours) {
    // A kernel that runs at the speed of memory is taken to spend nearly half its time waiting for it.
    constexpr double host_speed = 150e9, waiting = 0.45, overhead = 0.05;
    double bytes = 0;
    for (int index = range.first_node; index < range.end_node; index++) {
        const Node& node = flow.nodes[index];
        for (const std::vector<Port>* ports : {&node.inputs, &node.outputs})
            for (const Port& port : *ports) bytes += likely_bytes(port, node);
    }
    const double speed = std::min(streaming_speed, host_speed / static_cast<double>(neighbours));
    const double bound = has_fixed_grid(flow, range) ? std::min(bytes / speed / core_seconds, 1.0) : 1;
    const double traffic_saved = 1 - 1 / static_cast<double>(range.size() * depth);
    return 1 + overhead - waiting * bound * traffic_saved;
}

std::optional<TilingProbe> tiling_probe(const Application& app, const Fusable& range,
                                        const KindSurvey& survey) {
    TilingProbe probe{.lineups = fastest_lineups(app, range, survey.probes())};
    if (probe.lineups.empty()) return std::nullopt;
    const long workers = probe.lineups.front().front().seats;
    probe.space = {
        range, likely_grid(app.flow, range, seconds_of(probe.lineups.front()) * static_cast<double>(workers)),
        workers, caches_of(survey.kind()), probe.lineups.size()};
    // So that another count of iterations seldom needs another search.
    if (long& most = probe.space.range.most_depth; !range.pin.depth)
        most = static_cast<long>(std::bit_floor(static_cast<unsigned long>(most)));
    probe.key = key_of(app.flow, probe.space.range, probe.lineups);
    probe.is_worth_timing = is_worth_timing(app.flow, probe, survey.probes());
    return probe;
}

Cast cast_of(const Dataflow& flow, const Probes& probes, const Fusable& range, const JointProbe& lineup) {
    Cast cast(probes.size());
    for (int node = range.first_node; node < range.end_node; node++)
        cast[node] = &lineup[node - range.first_node];
    return with_feeders(flow, probes, std::move(cast));
}

}  // namespace udop
