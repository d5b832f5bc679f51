#include "profiler/cluster_costs.hpp"

#include <cmath>
#include <limits>
#include <set>

#include "profiler/corrections.hpp"
#include "profiler/estimates.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

bool has_time(const std::vector<Probe>& probes, const Kernel* kernel) {
    return std::ranges::any_of(
        probes, [&](const Probe& probe) { return probe.pattern.kernel == kernel && probe.seconds; });
}

bool has_any_time(const std::vector<Probe>& probes) {
    return std::ranges::any_of(probes, [](const Probe& probe) { return probe.seconds.has_value(); });
}

std::vector<Cost> costs_on_kind(const Application& app, int node, const std::vector<Pattern>& patterns,
                                long cores, const std::vector<Probe>& own, const std::vector<Probe>& here) {
    std::vector<Cost> costs = costs_from(app, node, patterns, own, cores);
    if (&own == &here) return costs;
    const std::vector<Cost> borrowed = costs_from(app, node, patterns, here, cores);
    for (std::size_t index = 0; index < costs.size(); index++) {
        const Kernel* kernel = patterns[index].kernel;
        if (has_time(own, kernel) || (has_any_time(own) && !has_time(here, kernel))) continue;
        costs[index] = borrowed[index];
        costs[index].estimated = true;
    }
    return costs;
}

bool has_seat(const HostGroup& group, const Pattern& pattern) {
    return !pattern.on_gpu() || devices_of(group, pattern.kernel->target) > 0;
}

}  // namespace

Costs cluster_costs(const Application& app, const Patterns& patterns, const Cluster& cluster,
                    const HostKinds& kinds, const std::vector<Probes>& probes, const Keys& keys,
                    const std::vector<StoredTime>& runs) {
    std::map<std::string_view, const StoredTime*> run_of_key;
    std::set<std::string_view> udops_that_ran;
    for (const StoredTime& row : runs) {
        if (!row.seconds) continue;
        run_of_key[row.key] = &row;
        udops_that_ran.insert(row.udop);
    }
    const auto real_costs = [&](const HostKind& kind, int node) {
        std::vector<std::optional<RealCost>> real(patterns[node].size());
        if (!udops_that_ran.contains(app.origins[node].component->udop.name)) return real;
        for (std::size_t index = 0; index < real.size(); index++) {
            const Pattern& pattern = patterns[node][index];
            const auto found = run_of_key.find(keys.run_key(kind, node, pattern));
            if (found == run_of_key.end()) continue;
            const StoredTime& row = *found->second;
            real[index] = {
                seconds_per_token(app, node, pattern, row.seconds.value_or(0), row.startup.value_or(0)),
                row.measured};
        }
        return real;
    };

    Costs costs(patterns.size());
    for (int node = 0; node < std::ssize(patterns); node++) {
        for (const Pattern& pattern : patterns[node]) costs[node].push_back({.pattern = pattern});
        std::map<std::size_t, std::vector<Cost>> of_kind;
        for (std::size_t group = 0; group < cluster.groups.size(); group++) {
            const std::size_t kind = kinds.of_group[group];
            const auto [known, is_new] = of_kind.try_emplace(kind);
            if (is_new) {
                known->second = costs_on_kind(app, node, patterns[node], cluster.groups[group].cores,
                                              probes[kind][node], probes.front()[node]);
                correct(known->second, real_costs(kinds.all[kind], node));
            }
            for (std::size_t index = 0; index < costs[node].size(); index++) {
                Cost& cost = costs[node][index];
                cost.group_seconds.push_back(known->second[index].seconds);
                const bool runs_there =
                    has_seat(cluster.groups[group], cost.pattern) &&
                    can_execute(kinds.all[kind].cpu, cost.pattern.kernel, kinds.all.front().machine);
                cost.estimated |= runs_there && known->second[index].estimated;
            }
        }
    }
    return costs;
}

void confine_to_able_hosts(Costs& costs, const Cluster& cluster, const Machine& builder) {
    std::vector<CpuFeatures> cpus;
    for (const HostGroup& group : cluster.groups) cpus.push_back(features_of(group, builder));
    const auto able_cores = [&](const Cost& cost) {
        long cores = 0;
        for (std::size_t group = 0; group < cpus.size(); group++)
            if (cost.seconds_on(group) < never)
                cores += cluster.groups[group].cores * std::ssize(cluster.groups[group].names);
        return cores;
    };
    const auto is_too_wide = [&](const Cost& cost) {
        return std::ranges::count(cost.group_seconds, never) > 0 && cost.pattern.workers > able_cores(cost);
    };
    for (std::vector<Cost>& of_node : costs) {
        for (Cost& cost : of_node) {
            if (cost.group_seconds.empty()) cost.group_seconds.assign(cpus.size(), cost.seconds);
            std::vector<double> confined = cost.group_seconds;
            for (std::size_t group = 0; group < cpus.size(); group++)
                if (!has_seat(cluster.groups[group], cost.pattern) ||
                    !can_execute(cpus[group], cost.pattern.kernel, builder))
                    confined[group] = never;
            // Given times may be for a kernel that will be built elsewhere.
            if (std::ranges::min(confined) < never) cost.group_seconds = confined;
            cost.seconds = std::ranges::min(cost.group_seconds);
            if (std::ranges::max(cost.group_seconds) == cost.seconds) cost.group_seconds.clear();
        }
        if (!std::ranges::all_of(of_node, is_too_wide)) std::erase_if(of_node, is_too_wide);
    }
}

}  // namespace udop
