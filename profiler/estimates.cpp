#include "profiler/estimates.hpp"

#include <cmath>

#include "base/straight_runs.hpp"
#include "model/planning/hand_overs.hpp"
#include "model/planning/sizes.hpp"

namespace udop {
namespace {

struct Speed {
    double call_seconds;
    double bytes_per_second;
    double flops_per_second;
};

constexpr Speed core_speed{0.5e-6, 8e9, 8e9};
constexpr Speed gpu_speed{10e-6, 400e9, 2e12};
constexpr Speed straight_speed{5e-9, core_speed.bytes_per_second, core_speed.flops_per_second};

/// One iteration's time on some number of cores or GPUs.
struct Basis {
    long seats = 1;
    double seconds = 0;
    std::optional<double> startup;
    bool measured = false;
};

/// Twice the workers take a little over half the time, and longer to start and to meet.
Basis scaled(const Basis& basis, long workers) {
    constexpr double scaling = 0.9, meeting_seconds = 3e-6;
    if (workers == basis.seats) return basis;
    const double widening = static_cast<double>(workers) / static_cast<double>(basis.seats);
    const double gain = std::pow(widening, scaling);
    return {workers, basis.seconds / gain + meeting_seconds * std::max(std::log2(widening), 0.0),
            basis.startup ? std::optional(*basis.startup / gain) : std::nullopt};
}

/// Along a straight line on logarithmic scales.
Basis interpolated(const Basis& narrower, const Basis& wider, long workers) {
    const auto octaves = [&](long seats) {
        return std::log2(static_cast<double>(seats) / static_cast<double>(narrower.seats));
    };
    const double way = octaves(workers) / octaves(wider.seats);
    Basis basis = scaled(narrower, workers);
    basis.seconds = std::pow(narrower.seconds, 1 - way) * std::pow(wider.seconds, way);
    return basis;
}

Basis basis_of(const Probe& probe) {
    return {probe.width(), probe.seconds.value_or(0) * probe.scale(),
            probe.startup ? std::optional(*probe.startup * probe.scale()) : std::nullopt,
            !probe.excerpt && probe.seats == probe.pattern.workers};
}

/// The kernel's times, from narrow to wide. Where each worker has far more to do than it costs to start it, a
/// wider split that was no faster was held up by other programs, and its time is not believed. Nor is an
/// excerpt's that is further from what real tokens took than caches can explain: its inputs were made up.
std::vector<Basis> measured_bases(const std::vector<Probe>& probes, const Kernel* kernel) {
    constexpr double ample_seconds = 30e-6, least_gain = 0.97, most_cache_gain = 4, most_loss = 2;
    std::vector<Basis> bases;
    const Probe* leader = nullptr;
    for (const Probe& probe : probes) {
        if (probe.pattern.kernel != kernel || !probe.seconds) continue;
        if (probe.leading) leader = &probe;
        Basis& basis = bases.emplace_back(basis_of(probe));
        if (!probe.excerpt || leader == nullptr || leader->excerpt) continue;
        const double expected = scaled(basis_of(*leader), basis.seats).seconds;
        const double shared_out =
            *leader->seconds * static_cast<double>(leader->seats) / static_cast<double>(basis.seats);
        basis.seconds = std::min(std::max(basis.seconds, shared_out / most_cache_gain), expected * most_loss);
    }
    std::ranges::stable_sort(bases, {}, &Basis::seats);
    for (std::size_t index = 1; index < bases.size(); index++) {
        const Basis& narrower = bases[index - 1];
        Basis& wider = bases[index];
        const Basis expected = scaled(narrower, wider.seats);
        if (expected.seconds >= ample_seconds && wider.seconds > narrower.seconds * least_gain)
            wider = {wider.seats, narrower.seconds * least_gain, expected.startup};
    }
    return bases;
}

/// What the node's CPU kernels took tells of work that neither bytes nor FLOPS show.
std::optional<double> seconds_on_a_core(const std::vector<Probe>& probes) {
    std::optional<double> least;
    for (const Probe& probe : probes) {
        if (probe.pattern.on_gpu() || !probe.seconds || (probe.excerpt && !probe.leading)) continue;
        const double seconds = scaled(basis_of(probe), 1).seconds;
        least = std::min(least.value_or(seconds), seconds);
    }
    return least;
}

Basis modelled_basis(const Dataflow& flow, const Node& node, const Pattern& pattern,
                     const std::vector<Probe>& probes) {
    constexpr double tuned_gain = 0.9, most_gpu_gain = 50;
    const std::optional<double> on_core = seconds_on_a_core(probes);
    if (pattern.on_gpu())
        return {1, std::max(modelled_seconds(flow, node, pattern.kernel->target),
                            on_core.value_or(0) / most_gpu_gain)};
    const bool tuned = pattern.kernel != nullptr && !pattern.kernel->features.empty();
    return {1, on_core.value_or(modelled_seconds(flow, node, Target::cpu)) * (tuned ? tuned_gain : 1)};
}

/// A file is as fast as a host's way to it. Further workers there only hide some waiting, and further hosts
/// meet at the server.
Basis file_basis(const Node& node, const Pattern& pattern, long cores) {
    constexpr double call_seconds = 2e-6, reading_speed = 4e9, writing_speed = 1.5e9;
    constexpr double worker_scaling = 0.1, host_scaling = 0.8;
    const bool reads = node.builtin == Builtin::read_npy;
    const double bytes = likely_bytes(reads ? node.outputs.front() : node.inputs.front(), node);
    const auto on_each_host = static_cast<double>(std::min(pattern.workers, cores));
    const double hosts = std::ceil(static_cast<double>(pattern.workers) / on_each_host);
    const double gain = std::pow(on_each_host, worker_scaling) * std::pow(hosts, host_scaling);
    return {pattern.workers, scaled({1, call_seconds}, pattern.workers).seconds +
                                 bytes / (reads ? reading_speed : writing_speed) / gain};
}

/// For one copy, or for all the shares.
Basis basis_for(const Dataflow& flow, const Node& node, const Pattern& pattern,
                const std::vector<Probe>& probes, long cores) {
    if (node.builtin == Builtin::read_npy || node.builtin == Builtin::write_npy)
        return file_basis(node, pattern, cores);
    const long workers = pattern.is_split() ? pattern.workers : 1;
    const std::vector<Basis> bases = measured_bases(probes, pattern.kernel);
    if (bases.empty()) return scaled(modelled_basis(flow, node, pattern, probes), workers);
    const auto wider = std::ranges::lower_bound(bases, workers, {}, &Basis::seats);
    if (wider == bases.end()) return scaled(bases.back(), workers);
    if (wider == bases.begin() || wider->seats == workers) return scaled(*wider, workers);
    return interpolated(*std::prev(wider), *wider, workers);
}

}  // namespace

double modelled_seconds(const Dataflow& flow, const Node& node, Target target) {
    const Speed& speed = target != Target::cpu        ? gpu_speed
                         : suits_straight_calls(node) ? straight_speed
                                                      : core_speed;
    double bytes = 0;
    for (const std::vector<Port>* ports : {&node.inputs, &node.outputs})
        for (const Port& port : *ports) bytes += likely_bytes(port, node);
    const std::optional<Value> flops =
        node.flops ? evaluate_over(*node.flops, flow, node, fixed_extents(node)) : std::nullopt;
    return speed.call_seconds +
           std::max(bytes / speed.bytes_per_second, flops ? as_real(*flops) / speed.flops_per_second : 0);
}

double modelled_startup(const Node& node, const Pattern& pattern) {
    constexpr double page_bytes = 4096, mapping_speed = 4e9;
    const double bytes = known_share_bytes(
        node.outputs, node, pattern.is_split() ? pattern.parts : Point::filled(max_split_rank, 1));
    if (pattern.on_gpu() || bytes < page_bytes) return 0;
    // A loop writes to two buffers in turn.
    return bytes * (node.loop == none ? 1 : 2) / mapping_speed;
}

double seconds_per_token(const Application& app, int node, const Pattern& pattern, double seconds,
                         double startup) {
    const NodeOrigin& origin = app.origins[node];
    // Handing outputs on and finding the next node to fire, which no sample includes. A loop has no queues.
    double between_firings = origin.iterations > 1 ? 0.2e-6 : 1e-6;
    if (suits_straight_calls(app.flow.nodes[node]) && allows_straight_calls(pattern)) between_firings = 1e-9;
    const double spread = origin.tokens > 0 ? startup / static_cast<double>(*origin.tokens) : 0;
    return (seconds + between_firings) * origin.iterations / static_cast<double>(pattern.copies()) + spread;
}

std::vector<Cost> costs_from(const Application& app, int node, const std::vector<Pattern>& patterns,
                             const std::vector<Probe>& probes, long cores) {
    const Node& subject = app.flow.nodes[node];
    std::vector<Cost> costs;
    for (const Pattern& pattern : patterns) {
        const Basis basis = basis_for(app.flow, subject, pattern, probes, cores);
        const double startup = basis.startup.value_or(modelled_startup(subject, pattern));
        costs.push_back({.pattern = pattern,
                         .seconds = seconds_per_token(app, node, pattern, basis.seconds, startup),
                         .estimated = !basis.measured || pattern.copies() > 1});
    }
    return costs;
}

}  // namespace udop
