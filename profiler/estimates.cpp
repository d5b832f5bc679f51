#include "profiler/estimates.hpp"

#include <cmath>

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

/// One iteration's time on some number of cores or GPUs.
struct Basis {
    long seats = 1;
    double seconds = 0;
    bool measured = false;
};

/// Twice the workers take a little over half the time, and longer to start and to meet.
double scaled(const Basis& basis, long workers) {
    constexpr double scaling = 0.9, meeting_seconds = 3e-6;
    const double widening = static_cast<double>(workers) / static_cast<double>(basis.seats);
    return basis.seconds / std::pow(widening, scaling) + meeting_seconds * std::max(std::log2(widening), 0.0);
}

/// The kernel's measured times, from narrow to wide. Where each worker has far more to do than it costs to
/// start it, a wider split that was no faster was held up by other programs, and its time is not believed.
std::vector<Basis> measured_bases(const std::vector<Probe>& probes, const Kernel* kernel) {
    constexpr double ample_seconds = 30e-6, least_gain = 0.97;
    std::vector<Basis> bases;
    for (const Probe& probe : probes)
        if (probe.pattern.kernel == kernel && probe.seconds)
            bases.push_back({probe.seats, *probe.seconds, probe.seats == probe.pattern.workers});
    std::ranges::sort(bases, {}, &Basis::seats);
    for (std::size_t index = 1; index < bases.size(); index++) {
        const Basis& narrower = bases[index - 1];
        Basis& wider = bases[index];
        if (scaled(narrower, wider.seats) >= ample_seconds && wider.seconds > narrower.seconds * least_gain)
            wider = {wider.seats, narrower.seconds * least_gain};
    }
    return bases;
}

Basis modelled_basis(const Dataflow& flow, const Node& node, const Pattern& pattern,
                     const std::vector<Probe>& probes) {
    constexpr double tuned_gain = 0.9, most_gpu_gain = 50;
    if (!pattern.on_gpu()) {
        const bool tuned = pattern.kernel != nullptr && !pattern.kernel->features.empty();
        return {1, modelled_seconds(flow, node, Target::cpu) * (tuned ? tuned_gain : 1)};
    }
    // What the CPU took tells of work that neither bytes nor FLOPS show.
    std::optional<double> on_core;
    for (const Probe& probe : probes) {
        if (probe.pattern.on_gpu() || !probe.seconds) continue;
        const double seconds = scaled({probe.seats, *probe.seconds}, 1);
        on_core = std::min(on_core.value_or(seconds), seconds);
    }
    return {1, std::max(modelled_seconds(flow, node, pattern.kernel->target),
                        on_core.value_or(0) / most_gpu_gain)};
}

Basis basis_for(const Dataflow& flow, const Node& node, const Pattern& pattern,
                const std::vector<Probe>& probes) {
    const std::vector<Basis> bases = measured_bases(probes, pattern.kernel);
    if (bases.empty()) return modelled_basis(flow, node, pattern, probes);
    const auto wide_enough = std::ranges::lower_bound(bases, pattern.workers, {}, &Basis::seats);
    return wide_enough == bases.end() ? bases.back() : *wide_enough;
}

}  // namespace

double modelled_seconds(const Dataflow& flow, const Node& node, Target target) {
    const Speed& speed = target == Target::cpu ? core_speed : gpu_speed;
    double bytes = 0;
    for (const std::vector<Port>* ports : {&node.inputs, &node.outputs})
        for (const Port& port : *ports) bytes += likely_bytes(port, node);
    const std::optional<Value> flops =
        node.flops ? evaluate_over(*node.flops, flow, node, fixed_extents(node)) : std::nullopt;
    return speed.call_seconds +
           std::max(bytes / speed.bytes_per_second, flops ? as_real(*flops) / speed.flops_per_second : 0);
}

std::vector<Cost> costs_from(const Application& app, int node, const std::vector<Pattern>& patterns,
                             const std::vector<Probe>& probes) {
    std::vector<Cost> costs;
    for (const Pattern& pattern : patterns) {
        const Basis basis = basis_for(app.flow, app.flow.nodes[node], pattern, probes);
        const double seconds = pattern.is_split() ? scaled(basis, pattern.workers)
                                                  : basis.seconds / static_cast<double>(pattern.workers);
        costs.push_back({.pattern = pattern,
                         .seconds = seconds * app.origins[node].iterations,
                         .estimated = !basis.measured || basis.seats != pattern.workers});
    }
    return costs;
}

}  // namespace udop
