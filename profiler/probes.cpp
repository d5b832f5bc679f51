#include "profiler/probes.hpp"

#include <set>

#include "model/planning/sizes.hpp"
#include "model/planning/splits.hpp"
#include "profiler/excerpts.hpp"

namespace udop {
namespace {

bool reads_files(const Dataflow& flow, const Node& node) {
    return std::ranges::any_of(node.parameters, [&](const Parameter& parameter) {
        return flow.settings[parameter.setting].type.kind == ParameterType::Kind::path;
    });
}

bool fits_gpus(const Node& node, const Probe& probe, const Machine& machine) {
    const Pattern& pattern = probe.pattern;
    const double bytes = (known_share_bytes(node.inputs, node, pattern.parts) +
                          known_share_bytes(node.outputs, node, pattern.parts)) *
                         static_cast<double>(pattern.workers) / static_cast<double>(probe.seats);
    return std::all_of(machine.gpus.begin(), machine.gpus.begin() + probe.seats, [&](const Gpu& gpu) {
        return !gpu.memory || bytes <= static_cast<double>(*gpu.memory) * usable_memory;
    });
}

/// What is timed for a pattern: one of its copies, or else itself, narrowed to one host if REQUIRE allows.
Pattern stand_in(const Dataflow& flow, const Node& node, const Pattern& pattern, long seats) {
    if (!pattern.is_split()) return {pattern.kernel};
    if (pattern.workers <= seats) return pattern;
    const std::optional<Point> parts = choose_parts(flow, node, *pattern.kernel, seats, seats);
    return parts ? Pattern{pattern.kernel, seats, *parts} : pattern;
}

std::vector<Probe> whole_probes(const Dataflow& flow, const Node& node, const std::vector<Pattern>& patterns,
                                const Machine& machine) {
    std::vector<Probe> probes;
    for (const Pattern& pattern : patterns) {
        const long seats = seats_for(pattern, machine);
        if (seats == 0) continue;
        Probe probe{.pattern = stand_in(flow, node, pattern, seats)};
        probe.seats = std::min(probe.pattern.workers, seats);
        const bool listed = std::ranges::any_of(probes, [&](const Probe& other) {
            return other.pattern.kernel == pattern.kernel && other.seats == probe.seats;
        });
        if (!listed && (!pattern.on_gpu() || fits_gpus(node, probe, machine))) probes.push_back(probe);
    }
    return probes;
}

/// A kernel is led by its widest whole probe, or else by its first excerpt.
void put_in_order(std::vector<Probe>& probes) {
    std::ranges::stable_sort(probes, {}, [](const Probe& probe) {
        return std::tuple(probe.excerpt.has_value(), probe.pattern.on_gpu(), -probe.seats);
    });
    std::set<const Kernel*> led;
    for (Probe& probe : probes) probe.leading = led.insert(probe.pattern.kernel).second;
    std::ranges::stable_partition(probes, &Probe::leading);
}

/// A further probe is timed only if its kernel has a chance against the others, and a narrow split only if that
/// is quick.
bool is_worth_timing(const Probe& probe, const std::vector<Probe>& probes) {
    constexpr double longest_seconds = 0.05, hopeless_ratio = 1.5;
    if (probe.leading) return true;
    const auto leader = std::ranges::find(probes, probe.pattern.kernel,
                                          [](const Probe& other) { return other.pattern.kernel; });
    if (!leader->seconds) return false;
    const double seconds = *leader->seconds * leader->scale();
    for (const Probe& other : probes)
        if (other.leading && other.seconds && other.pattern.on_gpu() == probe.pattern.on_gpu() &&
            seconds > *other.seconds * other.scale() * hopeless_ratio)
            return false;
    return probe.excerpt ||
           seconds * static_cast<double>(leader->seats) <= longest_seconds * static_cast<double>(probe.seats);
}

}  // namespace

Probes list_probes(const Application& app, const Patterns& patterns, const Machine& machine,
                   bool sees_files) {
    const Dataflow& flow = app.flow;
    std::vector<std::vector<int>> feeders(flow.nodes.size());
    for (const Link& link : flow.links)
        if (!link.carry && link.delay == 0) feeders[link.to.node].push_back(link.from.node);

    Probes probes(flow.nodes.size());
    std::vector<bool> may_run(flow.nodes.size());
    std::vector<bool> runs(flow.nodes.size());
    double free_bytes = static_cast<double>(machine.memory) * usable_memory;
    for (std::size_t index = 0; index < flow.nodes.size(); index++) {
        const Node& node = flow.nodes[index];
        const auto all_feeders = [&](const std::vector<bool>& table) {
            return std::ranges::all_of(feeders[index], [&](int feeder) -> bool { return table[feeder]; });
        };
        may_run[index] = !node.effects && !node.outputs.empty() && all_feeders(may_run);
        if (!may_run[index]) continue;

        const double bytes = known_share_bytes(node.outputs, node, Point::filled(max_split_rank, 1));
        const bool gets_tokens =
            all_feeders(runs) && bytes <= free_bytes && (sees_files || !reads_files(flow, node));
        if (gets_tokens && !node.builtin) probes[index] = whole_probes(flow, node, patterns[index], machine);
        runs[index] = gets_tokens && (node.builtin || !probes[index].empty());
        if (runs[index]) free_bytes -= bytes;
        if (node.builtin || (!sees_files && reads_files(flow, node))) continue;
        add_excerpts(flow, node, patterns[index], machine, probes[index]);
        put_in_order(probes[index]);
    }
    return probes;
}

Probe* next_probe(std::vector<Probe>& probes) {
    const auto next = std::ranges::find_if(
        probes, [&](const Probe& probe) { return !probe.tried && is_worth_timing(probe, probes); });
    return next == probes.end() ? nullptr : &*next;
}

std::vector<KernelUse> kernel_uses(const Probes& probes) {
    std::vector<KernelUse> uses;
    for (int node = 0; node < std::ssize(probes); node++)
        for (const Probe& probe : probes[node])
            if (probe.leading) uses.push_back({node, probe.pattern.kernel});
    return uses;
}

}  // namespace udop
