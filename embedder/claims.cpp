#include "embedder/claims.hpp"

#include <cmath>

#include "model/planning/forecast.hpp"
#include "model/planning/memory.hpp"

namespace udop {
namespace {

bool has_unknown_sizes(const Node& node) {
    return std::ranges::any_of(node.dimensions, [](const Dimension& dimension) { return !dimension.extent; });
}

/// A loop that `until` may end early counts with its cap.
bool has_known_length(const Application& app) {
    return std::ranges::all_of(app.origins,
                               [](const NodeOrigin& origin) { return origin.tokens.has_value(); }) &&
           std::ranges::count(app.flow.loops, none, &Loop::count) == 0;
}

}  // namespace

void add_claims(const Problem& problem, const Schedule& schedule, Plan& plan) {
    const std::vector<NodeLayout> layouts = lay_out(schedule);
    std::vector<long> capacities;
    for (const Link& link : plan.program.flow.links) capacities.push_back(link.capacity);
    const std::vector<double> bytes = peak_bytes(problem, layouts, capacities);
    for (const int host : plan.cluster_hosts) {
        constexpr double most_bytes = 0x1p62;
        const HostGroup& group = *problem.hardware.hosts[host].group;
        plan.claims.push_back({.kind = group.kind,
                               .partition = group.partition,
                               .constraint = group.constraint,
                               .planned_bytes = std::lround(
                                   std::min(bytes[problem.hardware.memory_index(host, none)], most_bytes)),
                               .memory = group.memory});
    }
    for (int node = 0; node < problem.node_count(); node++) {
        plan.choices[node].seconds =
            seconds_on(problem.hardware, schedule.choices[node], schedule.workers[node]);
        const bool unknown = has_unknown_sizes(problem.flow.nodes[node]);
        for (const Worker& worker : plan.program.stages[node].workers) {
            HostClaim& claim = plan.claims[worker.host];
            const HostGroup& group = *problem.hardware.hosts[plan.cluster_hosts[worker.host]].group;
            const bool takes_all_cores =
                worker.gpu != none && runs_on_cores(group, plan.choices[node].pattern.kernel->target);
            claim.cores = std::max(claim.cores, takes_all_cores ? group.cores : worker.core + 1);
            if (!takes_all_cores) claim.gpus = std::max(claim.gpus, worker.gpu + 1);
            claim.has_unknown_sizes |= unknown;
        }
    }
    if (has_known_length(problem.app))
        plan.seconds = duration_of(problem, schedule, estimate_traffic(problem, layouts));
}

}  // namespace udop
