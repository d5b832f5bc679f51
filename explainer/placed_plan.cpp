#include "explainer/placed_plan.hpp"

#include "embedder/embedder.hpp"
#include "embedder/flows.hpp"
#include "model/planning/forecast.hpp"

namespace udop {

PlacedPlan::PlacedPlan(const Problem& of, const Plan& plan)
    : problem(of),
      schedule(placed_schedule(plan)),
      layouts(lay_out(schedule)),
      traffic(traffic_with_uplinks(problem, layouts)),
      forecast{.period = plan.period,
               .latency = plan.latency,
               .pace = period_of(problem, schedule, traffic),
               .duration = duration_of(problem, schedule, traffic)} {}

Load PlacedPlan::passage(int node) const {
    const Cost& cost = schedule.choices[node];
    const long turns = cost.pattern.is_split() ? crowding(schedule.workers[node]) : cost.pattern.workers;
    const double transfers = traffic.overhead[node] * static_cast<double>(cost.pattern.copies());
    return {problem.flow.nodes[node].name, cost.seconds * static_cast<double>(turns) + transfers, transfers};
}

double PlacedPlan::gang_seconds(int first) const {
    double seconds = 0;
    for (int node = first; node < problem.nodes[first].end_of_gang; node++) seconds += passage(node).seconds;
    return seconds;
}

}  // namespace udop
