#pragma once

#include <vector>

#include "model/plan.hpp"

namespace udop {

/// Which pattern each node runs, and which nodes share cores.
struct Schedule {
    std::vector<Cost> choices;  ///< One for each node.
    /// The place of each node's workers. Empty if each is to have a core of its own, wherever one is free.
    std::vector<std::vector<Worker>> workers;
    std::vector<Fusion> fusions;
};

}  // namespace udop
