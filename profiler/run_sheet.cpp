#include <set>

#include "profiler/estimates.hpp"
#include "profiler/feedback.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {

std::vector<std::size_t> groups_of_hosts(const Cluster& cluster, const Plan& plan) {
    std::vector<long> ends;
    for (const HostGroup& group : cluster.groups)
        ends.push_back((ends.empty() ? 0 : ends.back()) + std::ssize(group.names));
    std::vector<std::size_t> groups;
    for (const int host : plan.cluster_hosts)
        groups.push_back(std::ranges::upper_bound(ends, host) - ends.begin());
    return groups;
}

/// Whether the plan has more threads on this machine than that has cores, as stand-ins for hosts may.
bool crowds_this_machine(const Plan& plan, const HostKinds& kinds, const std::vector<std::size_t>& groups) {
    std::set<std::pair<int, int>> cores;
    for (const Stage& stage : plan.program.stages)
        for (const Worker& worker : stage.workers)
            if (kinds.of_group[groups[worker.host]] == 0) cores.emplace(worker.host, worker.core);
    return std::ssize(cores) > kinds.all.front().machine.cores;
}

bool has_kernel_time(const Node& node) {
    return !node.builtin || node.builtin == Builtin::read_npy || node.builtin == Builtin::write_npy;
}

Json stages_of(const Application& app, const Cluster& cluster, const Plan& plan, const HostKinds& kinds,
               const Keys& keys) {
    const std::vector<std::size_t> groups = groups_of_hosts(cluster, plan);
    const bool crowded = crowds_this_machine(plan, kinds, groups);
    Json::Array stages;
    for (int index = 0; index < std::ssize(plan.choices); index++) {
        const Node& node = app.flow.nodes[index];
        const Cost& cost = plan.choices[index];
        std::set<int> hosts;
        std::set<std::size_t> used;
        for (const Worker& worker : plan.program.stages[index].workers) {
            hosts.insert(worker.host);
            used.insert(kinds.of_group[groups[worker.host]]);
        }
        // The report has only the slowest worker's time, whatever its kernel or its kind of host.
        if (!has_kernel_time(node) || cost.pattern.hybrid || used.size() != 1 ||
            (crowded && used.contains(0)))
            continue;

        StoredTime row = keys.run_row(kinds.all[*used.begin()], index, cost.pattern);
        row.seconds = cost.seconds * static_cast<double>(cost.pattern.copies()) /
                      std::max(app.origins[index].iterations, 1.0);
        row.startup = modelled_startup(node, cost.pattern);
        Json::Object files;
        for (const auto& [path, hash] : keys.files(index, cost.pattern.kernel)) files.push_back({path, hash});
        stages.emplace_back(Json::Object{{"node", node.name},
                                         {"copies", cost.pattern.copies()},
                                         {"hosts", std::ssize(hosts)},
                                         {"row", to_json(row)},
                                         {"tiling_ratio", cost.fused ? cost.fused->ratio : 1.0},
                                         {"files", files}});
    }
    return stages;
}

}  // namespace

Json run_sheet(const Application& app, const Cluster& cluster, const Plan& plan, const HostKinds& kinds,
               const Keys& keys, const std::vector<Length>& lengths) {
    Json::Array open;
    for (const Length& length : lengths) {
        Json::Array nodes;
        for (const int node : length.nodes) nodes.emplace_back(app.flow.nodes[node].name);
        Json entry =
            Json::Object{{"nodes", nodes}, {"loop", length.loop != none}, {"row", to_json(length.row)}};
        if (length.most) entry.set("most", *length.most);
        open.push_back(std::move(entry));
    }
    return Json::Object{
        {"version", 1}, {"stages", stages_of(app, cluster, plan, kinds, keys)}, {"lengths", open}};
}

}  // namespace udop
