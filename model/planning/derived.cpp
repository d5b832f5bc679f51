#include "model/planning/derived.hpp"

#include <fmt/format.h>

#include "model/planning/file_shares.hpp"
#include "model/planning/fused_costs.hpp"
#include "model/planning/hybrids.hpp"

namespace udop {
namespace {

bool is_hybrid(const Cost& cost) { return cost.pattern.hybrid.has_value(); }

void bar_groups(Cost& cost, const Cluster& cluster) {
    const Kernel* kernel = cost.pattern.kernel;
    for (std::size_t group = 0; group < cluster.groups.size() && kernel != nullptr; group++) {
        const HostGroup& hosts = cluster.groups[group];
        const auto runs = [&](const Kernel& one) {
            // Profiling knows the compiling machine, and so the hosts that declare no features.
            return may_run_on(one, hosts, cluster) ||
                   (one.target == Target::cpu && !hosts.features && !cost.listed);
        };
        if (runs(*kernel) && (!cost.pattern.hybrid || runs(*cost.pattern.hybrid->cpu_kernel))) continue;
        // No seat is looked for there anyway, and most clusters then need no time for each group.
        if (cost.group_seconds.empty() && cost.pattern.on_gpu() && hosts.gpus.empty()) continue;
        cost.group_seconds.resize(cluster.groups.size(), cost.seconds);
        cost.group_seconds[group] = never;
    }
    if (!cost.group_seconds.empty()) cost.seconds = std::ranges::min(cost.group_seconds);
}

bool has_seats(const Cost& cost, const Cluster& cluster) {
    long seats = 0;
    for (std::size_t group = 0; group < cluster.groups.size(); group++)
        if (cost.seconds_on(group) < never) seats += seats_of(cluster.groups[group], cost.pattern);
    return cost.pattern.workers <= seats;
}

/// A pattern that is wider than the hosts that can run it stays only if it is pinned, or there is no other.
void keep_runnable(std::vector<Cost>& costs, const NodeOrigin& origin, const Cluster& cluster) {
    for (Cost& cost : costs) bar_groups(cost, cluster);
    std::erase_if(costs, [](const Cost& cost) { return cost.seconds == never; });
    const auto fits = [&](const Cost& cost) { return has_seats(cost, cluster); };
    if (!origin.parallel.workers && std::ranges::any_of(costs, fits))
        std::erase_if(costs, [&](const Cost& cost) { return !cost.group_seconds.empty() && !fits(cost); });
}

bool takes_all_cores(const Pattern& pattern, const Cluster& cluster) {
    return pattern.on_gpu() && std::ranges::any_of(cluster.groups, [&](const HostGroup& group) {
               return runs_on_cores(group, pattern.kernel->target);
           });
}

/// An OpenCL device that is the host's CPU seems to take one core and uses all. So its pattern must beat the CPU
/// kernels core for core.
void drop_core_hogs(std::vector<Cost>& costs, const Cluster& cluster) {
    double least_core_seconds = never;
    for (const Cost& cost : costs)
        if (!cost.pattern.on_gpu())
            least_core_seconds =
                std::min(least_core_seconds, cost.seconds * static_cast<double>(cost.pattern.workers));
    const int cores = std::ranges::max_element(cluster.groups, {}, &HostGroup::cores)->cores;
    std::erase_if(costs, [&](const Cost& cost) {
        return !cost.listed && takes_all_cores(cost.pattern, cluster) &&
               cost.seconds * cores >= least_core_seconds;
    });
}

std::vector<Cost> all_hybrids(const Application& app, int node, std::vector<Cost> costs,
                              const Cluster& cluster) {
    std::ranges::transform(costs, costs.begin(), untiled);  // A hybrid's cores run no tiles.
    std::vector<const Kernel*> kernels;
    for (const Cost& cost : costs)
        if (std::ranges::count(kernels, cost.pattern.kernel) == 0) kernels.push_back(cost.pattern.kernel);
    std::vector<Cost> hybrids;
    for (const Kernel* gpu : kernels)
        for (const Kernel* cpu : kernels)
            if (gpu->target != Target::cpu && cpu->target == Target::cpu)
                std::ranges::move(
                    hybrids_of(app, node, {gpu, cpu}, costs, cluster, app.origins[node].parallel.workers),
                    back_inserter(hybrids));
    return hybrids;
}

/// Adds the hybrids that clearly beat each pattern with no more GPUs and no more workers.
void add_promising(std::vector<Cost> hybrids, std::vector<Cost>& costs) {
    constexpr double clear_gain = 0.9, slight_gain = 0.98;
    std::ranges::stable_sort(hybrids, {},
                             [](const Cost& cost) { return std::pair(cost.pattern.workers, cost.seconds); });
    for (const Cost& hybrid : hybrids) {
        const bool outdone = std::ranges::any_of(costs, [&](const Cost& other) {
            return gpus_of(other.pattern) <= gpus_of(hybrid.pattern) &&
                   other.pattern.workers <= hybrid.pattern.workers &&
                   other.seconds * (is_hybrid(other) ? slight_gain : clear_gain) <= hybrid.seconds;
        });
        if (!outdone) costs.push_back(hybrid);
    }
}

void settle_hybrids(const Application& app, int node, std::vector<Cost>& costs, const Cluster& cluster,
                    Hybrids hybrids) {
    const NodeOrigin& origin = app.origins[node];
    const bool has_hybrids = std::ranges::any_of(costs, is_hybrid);
    if (pins_hybrid(origin)) {
        if (has_hybrids)
            std::erase_if(costs, std::not_fn(is_hybrid));
        else
            costs = all_hybrids(app, node, costs, cluster);
        return;
    }
    drop_core_hogs(costs, cluster);
    if (hybrids == Hybrids::promising && !has_hybrids && !origin.parallel.workers &&
        std::ranges::none_of(costs, &Cost::listed)) {
        std::vector<Cost> all = all_hybrids(app, node, costs, cluster);
        std::erase_if(all, [&](const Cost& cost) { return takes_all_cores(cost.pattern, cluster); });
        add_promising(std::move(all), costs);
    }
}

Diagnostic nowhere_to_run(const Problem& problem, int node) {
    const NodeOrigin& origin = problem.app.origins[node];
    const std::string& name = problem.flow.nodes[node].name;
    return {.place = origin.place,
            .message = pins_hybrid(origin)
                           ? fmt::format("no kind of host has times for both kernels of node '{}'", name)
                           : fmt::format("no kind of host can run any pattern of node '{}'", name),
            .hint = "check the hosts' 'features' and 'gpus', and each cost's 'kernel' and 'kind'",
            .node = name};
}

}  // namespace

Costs derive_costs(const Problem& problem, const Cluster& cluster, Costs costs, Hybrids hybrids) {
    for (int node = 0; node < problem.node_count(); node++) {
        keep_runnable(costs[node], problem.app.origins[node], cluster);
        if (!problem.flow.nodes[node].builtin)
            settle_hybrids(problem.app, node, costs[node], cluster, hybrids);
        if (costs[node].empty()) throw DiagnosticError(nowhere_to_run(problem, node));
    }
    for (int node = 0; node < problem.node_count(); node++) {
        const Cost& first = costs[node].front();
        if (is_split_file(problem.flow.nodes[node]) && costs[node].size() == 1 && !first.listed &&
            !first.pattern.is_split())
            std::ranges::move(file_splits(problem, node, costs), back_inserter(costs[node]));
    }
    return costs;
}

}  // namespace udop
