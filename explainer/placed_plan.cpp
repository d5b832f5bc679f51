#include "explainer/placed_plan.hpp"

#include "embedder/embedder.hpp"
#include "embedder/flows.hpp"
#include "model/planning/forecast.hpp"

namespace udop {
namespace {

/// The most workers in a row that take turns on one core or GPU.
long most_in_turn(const std::vector<Worker>& workers) {
    const auto are_apart = [](const Worker& a, const Worker& b) {
        return a.host != b.host || (a.core != b.core && (a.gpu == none || a.gpu != b.gpu));
    };
    long most = 1;
    for (auto first = workers.begin(); first != workers.end();) {
        const auto last = std::min(std::adjacent_find(first, workers.end(), are_apart), workers.end() - 1);
        most = std::max(most, last + 1 - first);
        first = last + 1;
    }
    return most;
}

}  // namespace

PlacedPlan::PlacedPlan(const Problem& of, const Plan& plan)
    : problem(of),
      schedule(placed_schedule(plan)),
      layouts(lay_out(schedule)),
      traffic(traffic_with_uplinks(problem, layouts, schedule)),
      forecast{.period = plan.period,
               .latency = plan.latency,
               .pace = period_of(problem, schedule, traffic),
               .duration = duration_of(problem, schedule, traffic)} {}

Load PlacedPlan::passage(int node) const {
    const Cost& cost = schedule.choices[node];
    const long turns = cost.pattern.is_split() ? most_in_turn(schedule.workers[node]) : cost.pattern.workers;
    const double transfers = traffic.overhead[node] * static_cast<double>(cost.pattern.copies());
    return {problem.flow.nodes[node].name, cost.seconds * static_cast<double>(turns) + transfers, transfers};
}

double PlacedPlan::gang_seconds(int first) const {
    double seconds = 0;
    for (int node = first; node < problem.nodes[first].end_of_gang; node++) seconds += passage(node).seconds;
    return seconds;
}

}  // namespace udop
