#pragma once

#include <memory>
#include <string>

#include "model/planning/planning_testing.hpp"

namespace udop {

/// A seeded problem that brute force can solve: 4 to 6 nodes, on 1 to 3 hosts of 1 or 2 kinds.
struct SmallProblem {
    enum class Form { chain, diamond, cycle };

    static SmallProblem of_seed(unsigned seed);
    /// A chain on one host with 6 to 9 cores and up to 2 GPUs.
    static SmallProblem chain_on_one_host(unsigned seed);

    Form form = Form::chain;
    long tokens = 1;
    std::unique_ptr<TestGraph> graph;
    Cluster cluster;
    Costs costs;
};

}  // namespace udop
