#include <gtest/gtest.h>

#include "scheduler/auto.hpp"
#include "scheduler/brute_force_testing.hpp"
#include "scheduler/chain.hpp"
#include "scheduler/small_problems_testing.hpp"

namespace udop {
namespace {

TEST(Quality, AutoIsNearBruteForce) {
    constexpr unsigned seeds = 36;
    double total = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        const SmallProblem small = SmallProblem::of_seed(seed);
        const Problem problem(small.graph->app, small.cluster);
        const double seconds =
            forecast_of(problem, schedule_auto(small.graph->app, small.costs, small.cluster));
        const double best = brute_force(problem, small.costs, {.bound = seconds, .tolerance = 1e-3})
                                .seconds.value_or(seconds);
        EXPECT_LE(seconds, best * 1.05) << "seed " << seed;
        total += seconds / best;
    }
    EXPECT_LE(total / seeds, 1.01);
}

TEST(Quality, BruteForceFindsAsMuchByItself) {
    for (unsigned seed = 0; seed < 6; seed++) {
        const SmallProblem small = SmallProblem::of_seed(seed);
        const Problem problem(small.graph->app, small.cluster);
        EXPECT_LE(brute_force(problem, small.costs, {.tolerance = 1e-3}).seconds.value(),
                  forecast_of(problem, schedule_auto(small.graph->app, small.costs, small.cluster)) * 1.002)
            << "seed " << seed;
    }
}

TEST(Quality, TheChainSearchFindsTheBestPlanWithUnsharedCores) {
    for (unsigned seed = 0; seed < 300; seed++) {
        const SmallProblem small = SmallProblem::chain_on_one_host(seed);
        const Problem problem(small.graph->app, small.cluster);
        const double best = brute_force(problem, small.costs, {.shares_cores = false}).seconds.value();
        EXPECT_NEAR(forecast_of(problem, best_unshared_chain(problem, small.costs, never).value()), best,
                    best * 1e-9)
            << "seed " << seed;
        if (seed >= 60) continue;
        EXPECT_LE(forecast_of(problem, schedule_auto(small.graph->app, small.costs, small.cluster)),
                  best * 1.0001)
            << "seed " << seed;
    }
}

TEST(Quality, TheSameProblemGetsTheSamePlan) {
    const SmallProblem small = SmallProblem::of_seed(1);
    EXPECT_EQ(schedule_auto(small.graph->app, small.costs, small.cluster).workers,
              schedule_auto(small.graph->app, small.costs, small.cluster).workers);
}

}  // namespace
}  // namespace udop
