#pragma once

#include <functional>

#include "explainer/explanation.hpp"
#include "model/candidates.hpp"
#include "model/cost_rows.hpp"

namespace udop {

/// A plan, and all that it was made from.
struct PlanOrigins {
    const Application& app;
    const Cluster& cluster;
    const Candidates& candidates;
    const Costs& costs;
    const Plan& plan;
    bool greedy = false;
    KernelObstacle obstacle;                        ///< As `candidate_kernels` was given it.
    std::optional<std::vector<ListedCost>> listed;  ///< The rows of `--costs`.
};

/// Plans again from other costs, or gives nothing if that would take too long. It may throw DiagnosticError.
using Replanner = std::function<std::optional<Plan>(const Costs&)>;

/// A node's runner-up is what it gets in a plan without its chosen pattern, or failing that its fastest other one.
Explanation explain_plan(const PlanOrigins& origins, std::vector<int> nodes, const Replanner& replan);

}  // namespace udop
