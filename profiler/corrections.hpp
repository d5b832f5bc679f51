#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/plan.hpp"

namespace udop {

/// What a real run showed a pattern to cost.
struct RealCost {
    double seconds = 0;
    std::string date;
};

/// Gives the patterns of one node that have run their real costs, and corrects the others by what that teaches.
/// Otherwise whatever has not run yet would look best whenever trials flatter, and each run would change the plan.
void correct(std::vector<Cost>& costs, const std::vector<std::optional<RealCost>>& real);

}  // namespace udop
