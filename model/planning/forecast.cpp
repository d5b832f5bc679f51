#include "model/planning/forecast.hpp"

#include "model/planning/cycles.hpp"

namespace udop {
namespace {

/// A number for each core and each GPU.
class DeviceTable {
public:
    explicit DeviceTable(const Hardware& hardware)
        : hardware_(hardware), values_(hardware.cores + hardware.gpus) {}

    /// Calls `visit` with the number of each worker's core, and of its GPU.
    template <class Visitor>
    void for_each(const std::vector<Worker>& workers, const Visitor& visit) {
        for (const Worker& worker : workers) {
            visit(values_[hardware_.core_index(worker)]);
            if (worker.gpu != none) visit(values_[hardware_.cores + hardware_.gpu_index(worker)]);
        }
    }

private:
    const Hardware& hardware_;
    std::vector<double> values_;
};

/// The most workers of a node that take turns on one core or GPU. Those are next to each other.
long crowding(const std::vector<Worker>& workers) {
    long most = 1;
    for (long index = 1, run = 1; index < std::ssize(workers); index++) {
        const Worker& a = workers[index - 1];
        const Worker& b = workers[index];
        run = a.host == b.host && (a.core == b.core || (a.gpu != none && a.gpu == b.gpu)) ? run + 1 : 1;
        most = std::max(most, run);
    }
    return most;
}

/// For the first node of each gang, the seconds from one token's arrival to its results. Copies do not shorten
/// that.
std::vector<double> gang_seconds(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    std::vector<double> seconds(problem.nodes.size());
    for (int node = 0; node < problem.node_count(); node++) {
        const Cost& cost = schedule.choices[node];
        const long turns = cost.pattern.is_split() ? crowding(schedule.workers[node]) : cost.pattern.workers;
        seconds[problem.nodes[node].first_in_gang] +=
            cost.seconds * static_cast<double>(turns) +
            traffic.overhead[node] * static_cast<double>(cost.pattern.copies());
    }
    return seconds;
}

double cycle_bound(const Problem& problem, const std::vector<double>& gangs, const Traffic& traffic) {
    if (std::ranges::all_of(problem.flow.links, [](const Link& link) { return link.delay == 0; })) return 0;
    std::vector<Arc> arcs;
    for (const NodeFacts& node : problem.nodes) {
        for (const int link : node.links_in) {
            const Link& ends = problem.flow.links[link];
            if (ends.loop != none) continue;
            const int from = problem.nodes[ends.from.node].first_in_gang;
            arcs.push_back({from, node.first_in_gang, gangs[from] + traffic.travel[link],
                            static_cast<double>(ends.delay) / problem.links[link].rate});
        }
    }
    return slowest_cycle(problem.node_count(), arcs);
}

}  // namespace

double period_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    const std::vector<double> gangs = gang_seconds(problem, schedule, traffic);
    double period = std::max(traffic.busiest_link, cycle_bound(problem, gangs, traffic));
    DeviceTable busy(problem.hardware);
    for (int node = 0; node < problem.node_count(); node++) {
        const Cost& cost = schedule.choices[node];
        const double rate = problem.nodes[node].rate;
        const double load = (cost.seconds + traffic.overhead[node]) * rate;
        busy.for_each(schedule.workers[node],
                      [&](double& seconds) { period = std::max(period, seconds += load); });
        period = std::max(period, gangs[node] * rate / static_cast<double>(cost.pattern.copies()));
    }
    return period;
}

double latency_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    const std::vector<double> gangs = gang_seconds(problem, schedule, traffic);
    DeviceTable free_at(problem.hardware);
    std::vector<double> done_at(problem.nodes.size());
    double latency = 0;
    for (int first = 0, end = 0; first < problem.node_count(); first = end) {
        end = problem.nodes[first].end_of_gang;
        double start = 0;
        for (int node = first; node < end; node++) {
            free_at.for_each(schedule.workers[node], [&](double time) { start = std::max(start, time); });
            for (const int link : problem.nodes[node].links_in)
                if (const Link& ends = problem.flow.links[link]; ends.loop == none && ends.delay == 0)
                    start = std::max(start, done_at[ends.from.node] + traffic.travel[link]);
        }
        const double done = start + gangs[first];
        for (int node = first; node < end; node++) {
            free_at.for_each(schedule.workers[node], [&](double& time) { time = done; });
            done_at[node] = done;
        }
        latency = std::max(latency, done);
    }
    return latency;
}

double duration_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    const double further_tokens = problem.tokens * (1 - 1 / problem.most_firings);
    return latency_of(problem, schedule, traffic) + further_tokens * period_of(problem, schedule, traffic);
}

}  // namespace udop
