#pragma once

#include <set>

#include "model/planning/forecast.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {

using Rows = std::vector<CostRow>;

inline Rows chain_ends(double seconds = 0.1) {
    return {{"count", "count", 1, seconds}, {"show", "show", 1, seconds}};
}

inline Rows solver_rows(const std::vector<long>& widths, double gpu_gain = 0) {
    Rows rows{{"show", "show", 1, 1e-6}};
    add_scaling_rows(rows, "make", "make", 0.1, widths);
    add_scaling_rows(rows, "solve", "solve", 10, widths);
    if (gpu_gain == 0) return rows;
    add_scaling_rows(rows, "make", "make_gpu", 0.1 / gpu_gain, widths);
    add_scaling_rows(rows, "solve", "solve_gpu", 10 / gpu_gain, widths);
    return rows;
}

/// A schedule, looked up by the nodes' names.
struct Scheduled {
    using Scheduler = Schedule(const Application&, const Costs&, const Cluster&);

    Scheduled(Scheduler& scheduler, const TestGraph& tested, const Cluster& cluster, const Rows& rows)
        : Scheduled(scheduler, tested, cluster, tested.costs(cluster, rows)) {}

    Scheduled(Scheduler& scheduler, const TestGraph& tested, const Cluster& cluster, const Costs& costs)
        : graph(tested), schedule(scheduler(graph.app, costs, cluster)) {
        if (schedule.workers.empty()) return;
        const Problem problem(graph.app, cluster);
        period = period_of(problem, schedule, estimate_traffic(problem, lay_out(schedule)));
    }

    [[nodiscard]] const Pattern& pattern(const std::string& node) const {
        return schedule.choices.at(graph.index_of(node)).pattern;
    }
    [[nodiscard]] const std::vector<Worker>& workers(const std::string& node) const {
        return schedule.workers.at(graph.index_of(node));
    }
    [[nodiscard]] std::set<int> hosts(const std::string& node) const {
        std::set<int> hosts;
        for (const Worker& worker : workers(node)) hosts.insert(worker.host);
        return hosts;
    }
    [[nodiscard]] std::set<std::pair<int, int>> cores(const std::string& node) const {
        std::set<std::pair<int, int>> cores;
        for (const Worker& worker : workers(node)) cores.emplace(worker.host, worker.core);
        return cores;
    }

    const TestGraph& graph;
    Schedule schedule;
    double period = 0;
};

}  // namespace udop
