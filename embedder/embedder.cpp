#include "embedder/embedder.hpp"

#include "embedder/claims.hpp"
#include "embedder/flows.hpp"
#include "embedder/like_hosts.hpp"
#include "embedder/rearrange.hpp"
#include "embedder/stage.hpp"
#include "model/planning/excerpts.hpp"
#include "model/planning/forecast.hpp"
#include "model/planning/memory.hpp"

namespace udop {
namespace {

Program write_program(const Problem& problem, const Schedule& schedule, const std::vector<int>& hosts) {
    Program program{.flow = planned_flow(problem, schedule)};
    for (const int index : hosts) {
        const Host& host = problem.hardware.hosts[index];
        program.hosts.push_back(host.group->names[host.index_in_group]);
    }
    Excerpts excerpts(program.flow);
    for (int node = 0; node < problem.node_count(); node++) {
        std::vector<Worker> workers = schedule.workers[node];
        for (Worker& worker : workers) {
            // A host may have fewer CUDA GPUs than OpenCL devices, or the other way round.
            if (worker.gpu != none)
                worker.gpu %=
                    static_cast<int>(std::max(1L, devices_of(*problem.hardware.hosts[worker.host].group,
                                                             schedule.choices[node].pattern.kernel->target)));
            worker.host = static_cast<int>(std::ranges::lower_bound(hosts, worker.host) - hosts.begin());
        }
        // Only a loop's nodes have steps, which take a look at their links.
        const bool loops = program.flow.nodes[node].loop != none;
        program.stages.push_back(make_stage(loops ? excerpts.around(node, node + 1) : program.flow, node,
                                            schedule.choices[node].pattern, std::move(workers)));
    }
    fuse(program, schedule.fusions);
    return program;
}

}  // namespace

Plan embed(const Application& app, const Schedule& schedule, const Cluster& cluster) {
    const Problem problem(app, cluster);
    const Schedule placed = arrange_workers(problem, schedule);
    const std::vector<NodeLayout> layouts = lay_out(placed);
    require_memory(problem, layouts);
    const Traffic traffic = traffic_with_uplinks(problem, layouts);
    std::vector<int> hosts = hosts_with_workers(problem.hardware, placed);
    if (hosts.empty()) hosts.push_back(0);
    Plan plan{.choices = placed.choices,
              .period = period_of(problem, placed, links_only(traffic)),
              .latency = latency_of(problem, placed, traffic),
              .program = write_program(problem, placed, hosts),
              .cluster_hosts = hosts,
              .transports = traffic.transports,
              .access = cluster.access};
    add_claims(problem, placed, plan);
    if (plan.seconds) plan.seconds = duration_of(problem, placed, traffic);  // An uplink may lengthen it.
    return plan;
}

void fuse(Program& program, const std::vector<Fusion>& fusions) {
    program.fusions = fusions;
    for (const Fusion& fusion : fusions)
        for (int node = fusion.first_node; node < fusion.end_node; node++) program.stages[node].steps = 1;
}

Schedule placed_schedule(const Plan& plan) {
    Schedule schedule{.choices = plan.choices, .fusions = plan.program.fusions};
    for (const Stage& stage : plan.program.stages)
        for (Worker& worker : schedule.workers.emplace_back(stage.workers))
            worker.host = plan.cluster_hosts[worker.host];
    return schedule;
}

void warn_of_tight_memory(const Application& app, const Plan& plan, const Cluster& cluster,
                          Diagnostics& diagnostics) {
    const Schedule schedule = placed_schedule(plan);
    if (const std::optional<Diagnostic> shortage = memory_shortage(Problem(app, cluster), lay_out(schedule)))
        diagnostics.warning(shortage->place, "with halos, queues and spare buffers, " + shortage->message,
                            shortage->hint);
}

}  // namespace udop
