#pragma once

#include "explainer/explanation.hpp"
#include "model/planning/traffic.hpp"

namespace udop {

/// A plan in the terms of the planning model again. It refers to the problem.
struct PlacedPlan {
    PlacedPlan(const Problem& of, const Plan& plan);
    PlacedPlan(const PlacedPlan&) = delete;
    PlacedPlan& operator=(const PlacedPlan&) = delete;

    /// From a token's arrival at the node to its results, which copies do not shorten.
    [[nodiscard]] Load passage(int node) const;
    /// The same for the nodes that fire one after another from `first` on.
    [[nodiscard]] double gang_seconds(int first) const;

    const Problem& problem;
    Schedule schedule;
    std::vector<NodeLayout> layouts;
    Traffic traffic;
    Forecast forecast;
};

}  // namespace udop
