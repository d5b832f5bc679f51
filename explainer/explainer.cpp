#include "explainer/explainer.hpp"

#include <map>
#include <set>

#include "explainer/critical_path.hpp"
#include "explainer/exclusions.hpp"
#include "explainer/limits.hpp"
#include "explainer/tilings.hpp"
#include "explainer/wording.hpp"
#include "model/planning/derived.hpp"
#include "model/planning/fused_costs.hpp"

namespace udop {
namespace {

/// Another split among as many workers is no rival, unless it has a time of its own.
bool stands_for(const Cost& candidate, const Pattern& chosen) {
    const Pattern& pattern = candidate.pattern;
    return pattern.kernel == chosen.kernel && pattern.workers == chosen.workers &&
           pattern.hybrid.has_value() == chosen.hybrid.has_value() &&
           (!candidate.exact_parts || pattern.parts == chosen.parts);
}

class NodeExplainer {
public:
    NodeExplainer(const PlanOrigins& origins, const PlacedPlan& placed, const Replanner& replan)
        : origins_(origins),
          placed_(placed),
          replan_(replan),
          all_costs_(derive_costs(problem_, origins.cluster, without_offers(origins.costs),
                                  origins.greedy ? Hybrids::asked_for : Hybrids::promising)),
          trial_costs_(origins.costs) {
        for (int node = 0; node < problem_.node_count(); node++)
            for (const Worker& worker : placed.schedule.workers[node])
                nodes_on_[problem_.hardware.core_index(worker)].push_back(node);
        if (origins.listed)
            for (const ListedCost& row : *origins.listed) rows_[row.node].push_back(row);
    }

    NodeExplanation explain(int node) {
        NodeExplanation explanation{
            .node = node,
            .sharers = sharers_of(node),
            .exclusions = find_exclusions(origins_, node, all_costs_[node], rows_[node]),
            .tiling = tilings_.explain(node)};
        for (const Cost& cost : all_costs_[node])
            if (!stands_for(cost, origins_.plan.choices[node].pattern) &&
                !memory_obstacle(problem_.flow.nodes[node], cost.pattern, origins_.cluster))
                explanation.others.push_back(cost);
        std::ranges::stable_sort(explanation.others, {}, &Cost::seconds);
        if (explanation.others.empty()) return explanation;
        explanation.runner_up = {explanation.others.front()};
        if (!problem_.flow.nodes[node].builtin) replan_without_choice(explanation);
        return explanation;
    }

private:
    std::string sharers_of(int node) {
        std::set<long> cores;
        for (const Worker& worker : placed_.schedule.workers[node])
            cores.insert(problem_.hardware.core_index(worker));
        std::set<int>& users = users_of_[cores];
        if (users.empty())
            for (const long core : cores) users.insert(nodes_on_[core].begin(), nodes_on_[core].end());
        std::vector<std::string> names;
        for (auto user = users.begin(); user != users.end() && names.size() < most_listed; ++user)
            if (*user != node) names.push_back(problem_.flow.nodes[*user].name);
        return list_text(std::move(names), users.size() - 1);
    }

    void replan_without_choice(NodeExplanation& explanation) {
        const int node = explanation.node;
        const bool was_listed = explanation.others.front().listed;
        trial_costs_[node] = explanation.others;
        for (Cost& cost : trial_costs_[node]) {
            cost.listed = true;  // So that the chosen one is not derived again.
            const auto offered = std::ranges::find(origins_.costs[node], cost.pattern, &Cost::pattern);
            if (offered != origins_.costs[node].end()) cost.fused = offered->fused;
        }
        try {
            if (const std::optional<Plan> plan = replan_(trial_costs_)) {
                RunnerUp runner_up{plan->choices[node], PlacedPlan(problem_, *plan).forecast};
                runner_up.cost.listed = was_listed;
                explanation.runner_up = runner_up;
            }
        } catch (const DiagnosticError& error) {
            explanation.runner_up.reset();
            explanation.exclusions.push_back({"every other pattern", error.diagnostic().message});
        }
        trial_costs_[node] = origins_.costs[node];
    }

    const PlanOrigins& origins_;
    const PlacedPlan& placed_;
    const Problem& problem_ = placed_.problem;
    const Replanner& replan_;
    Costs all_costs_;
    Costs trial_costs_;
    std::map<int, std::vector<ListedCost>> rows_;  ///< By node.
    TilingExplainer tilings_{origins_, problem_};
    std::map<long, std::vector<int>> nodes_on_;         ///< By core.
    std::map<std::set<long>, std::set<int>> users_of_;  ///< The same, for the cores of each node so far.
};

}  // namespace

Explanation explain_plan(const PlanOrigins& origins, std::vector<int> nodes, const Replanner& replan) {
    const Problem problem(origins.app, origins.cluster);
    const PlacedPlan placed(problem, origins.plan);
    Explanation explanation{.forecast = placed.forecast,
                            .is_one_token = problem.further_tokens() == 0,
                            .limits = find_limits(placed),
                            .critical_path = find_critical_path(placed)};
    // There may be time to plan again only for the first few.
    std::ranges::stable_sort(nodes, std::greater(), [&](int node) {
        return origins.plan.choices[node].seconds * problem.nodes[node].rate;
    });
    NodeExplainer explainer(origins, placed, replan);
    for (const int node : nodes) explanation.nodes.push_back(explainer.explain(node));
    return explanation;
}

}  // namespace udop
