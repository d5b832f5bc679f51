#pragma once

#include "explainer/explainer.hpp"
#include "model/planning/fusable.hpp"
#include "model/planning/problem.hpp"

namespace udop {

/// It refers to both.
class TilingExplainer {
public:
    TilingExplainer(const PlanOrigins& origins, const Problem& problem)
        : origins_(origins), problem_(problem) {}

    /// How a SPLIT node is tiled and what that gains, or "none, since …". Empty for other nodes.
    std::string explain(int node);

private:
    std::string why_alone(int node);
    std::string why_untiled(int node);

    const PlanOrigins& origins_;
    const Problem& problem_;
    TilingRules rules_{origins_.app};
    std::vector<Fusable> ranges_ = find_fusables(origins_.app, origins_.costs);
};

}  // namespace udop
