#include "model/planning/patterns.hpp"

#include <set>

#include "model/planning/hardware.hpp"
#include "model/planning/hybrids.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

using Widths = std::set<long>;

/// A pinned hybrid's `parallel` is not about the patterns of one kernel, which only tell its speed.
const ParallelRequest& request_of(const NodeOrigin& origin) {
    static const ParallelRequest open;
    return pins_hybrid(origin) ? open : origin.parallel;
}

long seats_per_host(const Cluster& cluster, Target target) {
    for (const HostGroup& group : cluster.groups)
        if (const long seats = devices_of(group, target); seats > 0) return seats;
    return 1;
}

/// Powers of two within a host, then powers of two of whole hosts, whole groups, and the whole cluster.
Widths natural_widths(const Cluster& cluster, Target target) {
    Widths widths;
    long total = 0;
    for (const HostGroup& group : cluster.groups) {
        const long seats = devices_of(group, target);
        if (seats == 0) continue;
        for (long width = 1; width < seats; width *= 2) widths.insert(width);
        for (long hosts = 1; hosts < std::ssize(group.names); hosts *= 2) widths.insert(hosts * seats);
        total += seats * std::ssize(group.names);
        widths.insert({seats * std::ssize(group.names), total});
    }
    return widths;
}

/// The widths that let a SPLIT node match another, beyond its own natural ones.
Widths matching_widths(const Application& app, const Cluster& cluster) {
    Widths widths = natural_widths(cluster, Target::cuda);
    widths.merge(natural_widths(cluster, Target::opencl));
    for (std::size_t node = 0; node < app.origins.size(); node++)
        if (const auto& pinned = app.origins[node].parallel.workers;
            pinned && !app.flow.nodes[node].split.empty())
            widths.insert(*pinned);
    return widths;
}

/// Whether each worker would get some tokens, or some points of each.
bool keeps_all_busy(const Application& app, int node, const Pattern& pattern) {
    if (pattern.workers == 1) return true;
    if (!pattern.is_split()) return pattern.workers <= app.origins[node].tokens.value_or(pattern.workers);
    const Point extents = split_extents(app.flow.nodes[node], fixed_extents(app.flow.nodes[node]));
    for (int axis = 0; axis < extents.rank(); axis++)
        if (extents[axis] >= 0 && pattern.parts[axis] > extents[axis]) return false;
    return true;
}

std::vector<Pattern> patterns_of(const Application& app, int node, const Kernel& kernel, const Widths& widths,
                                 const Cluster& cluster) {
    std::vector<Pattern> patterns;
    for (const long workers : widths) {
        const std::optional<Pattern> pattern = fit_pattern(app, node, kernel, workers, cluster);
        if (pattern && fits_unshared(*pattern, cluster) && keeps_all_busy(app, node, *pattern))
            patterns.push_back(*pattern);
    }
    if (!patterns.empty()) return patterns;
    if (const auto pattern = narrowest_pattern(app, node, kernel, cluster)) patterns.push_back(*pattern);
    return patterns;
}

}  // namespace

std::optional<Pattern> fit_pattern(const Application& app, int node, const Kernel& kernel, long workers,
                                   const Cluster& cluster, const std::optional<Point>& parts) {
    const Node& subject = app.flow.nodes[node];
    const NodeOrigin& origin = app.origins[node];
    const ParallelRequest& request = request_of(origin);
    if (request.workers.value_or(workers) != workers) return std::nullopt;
    if (workers > most_workers_per_core * total_cores(cluster)) return std::nullopt;
    if (parts && request.parts && *parts != *request.parts) return std::nullopt;

    std::optional<Point> cut = parts ? parts : request.parts;
    if (subject.split.empty()) {
        if (workers > 1 && !origin.may_copy) return std::nullopt;
        cut = Point();
    }
    if (!cut)
        cut = choose_parts(app.flow, subject, kernel, workers, seats_per_host(cluster, kernel.target),
                           cluster.network);
    if (!cut) return std::nullopt;

    const Verdict verdict = check_requirements(app.flow, subject, kernel, *cut);
    // Where REQUIRE cannot be checked, only the user may make shares smaller than the tokens they expect.
    const bool risky = verdict == Verdict::undecided && cut->rank() > 0 && workers > 1 && !request.workers;
    if (verdict == Verdict::fails || risky) return std::nullopt;
    return Pattern{&kernel, workers, *cut};
}

std::optional<Pattern> narrowest_pattern(const Application& app, int node, const Kernel& kernel,
                                         const Cluster& cluster) {
    if (const auto& pinned = request_of(app.origins[node]).workers)
        return fit_pattern(app, node, kernel, *pinned, cluster);
    constexpr long try_each_up_to = 64;
    const long most = app.flow.nodes[node].split.empty() ? 1 : most_workers_per_core;
    for (long workers = 1; workers <= most; workers += workers < try_each_up_to ? 1 : workers)
        if (auto pattern = fit_pattern(app, node, kernel, workers, cluster)) return pattern;
    return std::nullopt;
}

bool fits_unshared(const Pattern& pattern, const Cluster& cluster) {
    return pattern.workers <= total_cores(cluster) && gpus_of(pattern) <= total_gpus(cluster);
}

std::vector<std::vector<Pattern>> list_patterns(const Application& app, const Candidates& candidates,
                                                const Cluster& cluster) {
    Widths cpu_widths = natural_widths(cluster, Target::cpu);
    // What is left when every other node has one core to itself.
    cpu_widths.insert(std::max(total_cores(cluster) - std::ssize(app.flow.nodes) + 1, 1L));
    const Widths matching = matching_widths(app, cluster);

    std::vector<std::vector<Pattern>> patterns(candidates.size());
    for (int node = 0; node < std::ssize(candidates); node++) {
        if (app.flow.nodes[node].builtin) patterns[node].emplace_back();
        for (const Kernel* kernel : candidates[node]) {
            Widths widths =
                kernel->target == Target::cpu ? cpu_widths : natural_widths(cluster, kernel->target);
            if (!app.flow.nodes[node].split.empty()) widths.insert(matching.begin(), matching.end());
            if (const auto& pinned = request_of(app.origins[node]).workers) widths = {*pinned};
            std::ranges::copy(patterns_of(app, node, *kernel, widths, cluster),
                              back_inserter(patterns[node]));
        }
    }
    return patterns;
}

}  // namespace udop
