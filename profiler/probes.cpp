#include "profiler/probes.hpp"

#include "model/planning/sizes.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

/// The part of a memory that a trial may fill. The rest is for halos, carried arrays and other programs.
constexpr double usable_memory = 0.75;

bool fits_gpus(const Node& node, const Probe& probe, const Machine& machine) {
    const Pattern& pattern = probe.pattern;
    const double bytes = (known_share_bytes(node.inputs, node, pattern.parts) +
                          known_share_bytes(node.outputs, node, pattern.parts)) *
                         static_cast<double>(pattern.workers) / static_cast<double>(probe.seats);
    return std::all_of(machine.gpus.begin(), machine.gpus.begin() + probe.seats, [&](const Gpu& gpu) {
        return !gpu.memory || bytes <= static_cast<double>(*gpu.memory) * usable_memory;
    });
}

/// What is timed for a pattern: one of its copies, or else itself, narrowed to this machine if REQUIRE allows.
Pattern stand_in(const Dataflow& flow, const Node& node, const Pattern& pattern, long seats) {
    if (!pattern.is_split()) return {pattern.kernel};
    if (pattern.workers <= seats) return pattern;
    const std::optional<Point> parts = choose_parts(flow, node, *pattern.kernel, seats, seats);
    return parts ? Pattern{pattern.kernel, seats, *parts} : pattern;
}

std::vector<Probe> probes_of(const Dataflow& flow, const Node& node, const std::vector<Pattern>& patterns,
                             const Machine& machine) {
    std::vector<Probe> probes;
    for (const Pattern& pattern : patterns) {
        const long seats =
            pattern.on_gpu() ? std::min<long>(std::ssize(machine.gpus), machine.cores) : machine.cores;
        if (seats == 0) continue;
        Probe probe{.pattern = stand_in(flow, node, pattern, seats)};
        probe.seats = std::min(probe.pattern.workers, seats);
        const bool listed = std::ranges::any_of(probes, [&](const Probe& other) {
            return other.pattern.kernel == pattern.kernel && other.seats == probe.seats;
        });
        if (!listed && (!pattern.on_gpu() || fits_gpus(node, probe, machine))) probes.push_back(probe);
    }
    for (Probe& probe : probes)
        probe.widest = std::ranges::none_of(probes, [&](const Probe& other) {
            return other.pattern.kernel == probe.pattern.kernel && other.seats > probe.seats;
        });
    std::ranges::stable_sort(probes, {}, [](const Probe& probe) {
        return std::tuple(!probe.widest, probe.pattern.on_gpu(), -probe.seats);
    });
    return probes;
}

/// A narrow split is timed only if that is quick, and if its kernel has a chance against the others.
bool is_worth_timing(const Probe& probe, const std::vector<Probe>& probes) {
    constexpr double longest_seconds = 0.05, hopeless_ratio = 1.5;
    if (probe.widest) return true;
    const auto widest = std::ranges::find(probes, probe.pattern.kernel,
                                          [](const Probe& other) { return other.pattern.kernel; });
    if (!widest->seconds) return false;
    double best = *widest->seconds;
    for (const Probe& other : probes)
        if (other.widest && other.seconds && other.pattern.on_gpu() == probe.pattern.on_gpu())
            best = std::min(best, *other.seconds);
    return *widest->seconds <= best * hopeless_ratio &&
           *widest->seconds * static_cast<double>(widest->seats) <=
               longest_seconds * static_cast<double>(probe.seats);
}

}  // namespace

Probes list_probes(const Application& app, const std::vector<std::vector<Pattern>>& patterns,
                   const Machine& machine) {
    const Dataflow& flow = app.flow;
    std::vector<std::vector<int>> feeders(flow.nodes.size());
    for (const Link& link : flow.links)
        if (!link.carry && link.delay == 0) feeders[link.to.node].push_back(link.from.node);

    Probes probes(flow.nodes.size());
    std::vector<bool> runs(flow.nodes.size());
    double free_bytes = static_cast<double>(machine.memory) * usable_memory;
    for (std::size_t index = 0; index < flow.nodes.size(); index++) {
        const Node& node = flow.nodes[index];
        const double bytes = known_share_bytes(node.outputs, node, Point::filled(max_split_rank, 1));
        if (node.effects || node.outputs.empty() || bytes > free_bytes) continue;
        if (!std::ranges::all_of(feeders[index], [&](int feeder) -> bool { return runs[feeder]; })) continue;
        if (!node.builtin) probes[index] = probes_of(flow, node, patterns[index], machine);
        runs[index] = node.builtin || !probes[index].empty();
        if (runs[index]) free_bytes -= bytes;
    }
    return probes;
}

Probe* next_probe(std::vector<Probe>& probes) {
    const auto next = std::ranges::find_if(
        probes, [&](const Probe& probe) { return !probe.tried && is_worth_timing(probe, probes); });
    return next == probes.end() ? nullptr : &*next;
}

}  // namespace udop
