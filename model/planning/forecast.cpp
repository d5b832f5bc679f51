#include "model/planning/forecast.hpp"

#include "model/planning/cycles.hpp"

namespace udop {
namespace {

/// A number for each core and each GPU.
class DeviceTable {
public:
    explicit DeviceTable(const Hardware& hardware)
        : hardware_(hardware), values_(hardware.cores + hardware.gpus) {}

    /// Calls `visit` with each worker and the number of its core, and again with that of its GPU.
    template <class Visitor>
    void for_each(const std::vector<Worker>& workers, const Visitor& visit) {
        for (const Worker& worker : workers) {
            visit(worker, values_[hardware_.core_index(worker)]);
            if (worker.gpu != none) visit(worker, values_[hardware_.cores + hardware_.gpu_index(worker)]);
        }
    }

private:
    const Hardware& hardware_;
    std::vector<double> values_;
};

/// For the first node of each gang, the seconds from one token's arrival to its results. Copies do not shorten
/// that.
std::vector<double> gang_seconds(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    std::vector<double> seconds(problem.nodes.size());
    for (int node = 0; node < problem.node_count(); node++) {
        const Cost& cost = schedule.choices[node];
        const long turns = cost.pattern.is_split() ? crowding(schedule.workers[node]) : cost.pattern.workers;
        seconds[problem.nodes[node].first_in_gang] +=
            seconds_on(problem.hardware, cost, schedule.workers[node]) * static_cast<double>(turns) +
            traffic.overhead[node] * static_cast<double>(cost.pattern.copies());
    }
    return seconds;
}

double cycle_bound(const Problem& problem, const std::vector<double>& gangs, const Traffic& traffic) {
    if (!problem.has_delays || std::ranges::max(gangs) == never) return 0;
    std::vector<TimedArc> arcs;
    arcs.reserve(problem.links.size());
    for (const NodeFacts& node : problem.nodes) {
        for (const int link : node.links_in) {
            const Link& ends = problem.flow.links[link];
            if (ends.loop != none) continue;
            const int from = problem.nodes[ends.from.node].first_in_gang;
            arcs.push_back({from, node.first_in_gang, gangs[from] + traffic.travel[link],
                            static_cast<double>(ends.delay) / problem.links[link].rate});
        }
    }
    return slowest_cycle(problem.node_count(), arcs).period;
}

double period_with(const Problem& problem, const Schedule& schedule, const Traffic& traffic,
                   const std::vector<double>& gangs) {
    double period = std::max(traffic.busiest_link, cycle_bound(problem, gangs, traffic));
    DeviceTable busy(problem.hardware);
    for (int node = 0; node < problem.node_count(); node++) {
        const Cost& cost = schedule.choices[node];
        const double rate = problem.nodes[node].rate;
        busy.for_each(schedule.workers[node], [&](const Worker& worker, double& seconds) {
            const double own = cost.seconds_on(problem.hardware.hosts[worker.host].group_index);
            period = std::max(period, seconds += (own + traffic.overhead[node]) * rate);
        });
        period = std::max(period, gangs[node] * rate / static_cast<double>(cost.pattern.copies()));
    }
    return period;
}

double latency_with(const Problem& problem, const Schedule& schedule, const Traffic& traffic,
                    const std::vector<double>& gangs) {
    DeviceTable free_at(problem.hardware);
    std::vector<double> done_at(problem.nodes.size());
    double latency = 0;
    for (int first = 0, end = 0; first < problem.node_count(); first = end) {
        end = problem.nodes[first].end_of_gang;
        double start = 0;
        for (int node = first; node < end; node++) {
            free_at.for_each(schedule.workers[node],
                             [&](const Worker&, double time) { start = std::max(start, time); });
            for (const int link : problem.nodes[node].links_in)
                if (const Link& ends = problem.flow.links[link]; ends.loop == none && ends.delay == 0)
                    start = std::max(start, done_at[ends.from.node] + traffic.travel[link]);
        }
        const double done = start + gangs[first];
        for (int node = first; node < end; node++) {
            free_at.for_each(schedule.workers[node], [&](const Worker&, double& time) { time = done; });
            done_at[node] = done;
        }
        latency = std::max(latency, done);
    }
    return latency;
}

}  // namespace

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

double period_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    return period_with(problem, schedule, traffic, gang_seconds(problem, schedule, traffic));
}

double latency_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    return latency_with(problem, schedule, traffic, gang_seconds(problem, schedule, traffic));
}

double duration_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic) {
    const std::vector<double> gangs = gang_seconds(problem, schedule, traffic);
    const double latency = latency_with(problem, schedule, traffic, gangs);
    if (problem.further_tokens() == 0 || latency == never) return latency;
    return latency + problem.further_tokens() * period_with(problem, schedule, traffic, gangs);
}

}  // namespace udop
