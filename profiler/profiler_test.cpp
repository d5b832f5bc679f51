#include <gmock/gmock.h>

#include "model/planning/patterns.hpp"
#include "model/planning/planning_testing.hpp"
#include "profiler/corrections.hpp"
#include "profiler/estimates.hpp"
#include "profiler/excerpts.hpp"
#include "profiler/samples.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Samples, DropTheWarmUpAndTakeTheMedian) {
    EXPECT_EQ(typical_seconds({}), std::nullopt);
    EXPECT_EQ(typical_seconds({9}), 9);
    EXPECT_EQ(typical_seconds({9, 2}), 2);
    EXPECT_EQ(typical_seconds({9, 8, 3, 1, 50, 2, 4}), 3);
}

TEST(Samples, AreManyOnlyWhereTheyAreCheap) {
    const TestGraph graph = TestGraph::solver(8);
    const auto trial = [&](double make, double sweep) {
        const Trial found =
            affordable_trial(graph.app.flow, {{{.samples = {make}}, {.samples = {sweep, sweep, sweep}}, {}}});
        return std::vector{found.tokens, found.iterations, found.repeats};
    };
    EXPECT_THAT(trial(1e-6, 1e-6), ElementsAre(8, 16, 3));
    EXPECT_THAT(trial(0.5, 0.04), ElementsAre(1, 10, 1));
    EXPECT_THAT(trial(5, 1), ElementsAre(1, 3, 1));
}

/// The patterns and probes of a graph.
struct Trials {
    Trials(const TestGraph& tested, const Cluster& cluster, const Machine& machine) : graph(tested) {
        Diagnostics diagnostics;
        patterns = list_patterns(graph.app, *candidate_kernels(graph.app, cluster, {}, diagnostics), cluster);
        probes = list_probes(graph.app, patterns, machine);
    }

    /// Gives the node's next probes these times, and tells which those were, up to one more.
    std::vector<std::string> time(const std::string& node, const std::vector<double>& seconds) {
        std::vector<std::string> order;
        while (Probe* probe = next_probe(probes[graph.index_of(node)])) {
            order.push_back(probe->pattern.kernel->name + to_string(probe->pattern.parts));
            if (order.size() > seconds.size()) break;
            probe->tried = true;
            probe->seconds = seconds[order.size() - 1];
        }
        return order;
    }

    [[nodiscard]] std::vector<Cost> costs(const std::string& node) const {
        const int index = graph.index_of(node);
        return costs_from(graph.app, index, patterns[index], probes[index], 2);
    }

    const TestGraph& graph;
    std::vector<std::vector<Pattern>> patterns;
    Probes probes;
};

const Machine laptop{.cores = 2, .memory = 1024 * mebibyte};

TEST(Probes, LeaveOutWhatMustNotRunAndWhatItFeeds) {
    const TestGraph graph(R"("count": {"udop": "Count"}, "log": {"udop": "Log"}, "after": {"udop": "Square"},
                             "show": {"udop": "Show"})",
                          {"count.out log.in", "log.out after.in", "after.out show.in"});
    Trials survey(graph, test_cluster(1, 2), laptop);
    EXPECT_THAT(survey.time("count", {1}), ElementsAre("count"));
    for (const char* node : {"log", "after", "show"}) {
        EXPECT_THAT(survey.time(node, {}), IsEmpty());
        EXPECT_TRUE(survey.costs(node).front().estimated);
    }
}

TEST(Probes, OfAHugeProblemAreAFewExcerptsThatFit) {
    const TestGraph graph = TestGraph::solver(1024);
    Trials survey(graph, test_cluster(1024, 2), laptop);
    const int solve = graph.index_of("solve");
    ASSERT_EQ(survey.probes[solve].size(), 3);
    for (const Probe& probe : survey.probes[solve]) {
        const Node cut = cut_down(graph.app.flow.nodes[solve], probe.excerpt.value().extents);
        EXPECT_LE(bytes_of(cut), excerpt_budget(laptop));
        const double points =
            static_cast<double>(Box::of_shape(probe.excerpt->extents).volume()) * probe.scale();
        EXPECT_NEAR(points * static_cast<double>(probe.width()) / 2 / (2.0 * 1024 * 1024 * 1024), 1, 0.3);
    }
    EXPECT_EQ(survey.probes[solve].back().scale(), 1);
    survey.time("solve", {1, 1, 0.01});
    EXPECT_NEAR(survey.costs("solve").back().seconds, 1, 0.01);
    EXPECT_TRUE(survey.costs("solve").back().estimated);
}

TEST(Probes, StartWideAndSkipNarrowSplitsThatAreSlow) {
    const TestGraph graph = TestGraph::solver(64);
    const Machine workstation{.cores = 4, .memory = laptop.memory, .gpus = {{"card"}}};
    EXPECT_THAT(Trials(graph, test_cluster(1, 4, 1), workstation).time("solve", {1e-3, 1e-4, 2e-3, 4e-3}),
                ElementsAre("solve[4][1][1]", "solve_gpu[1][1][1]", "solve[2][1][1]", "solve[1][1][1]"));
    EXPECT_THAT(Trials(graph, test_cluster(1, 4), workstation).time("solve", {1}),
                ElementsAre("solve[4][1][1]"));
}

TEST(Estimates, ScaleFromWhatWasMeasured) {
    const TestGraph graph = TestGraph::solver(64);
    Trials survey(graph, test_cluster(2, 2, 1), laptop);
    survey.time("solve", {0.006, 0.01});
    const std::vector<Cost> costs = survey.costs("solve");
    std::vector<std::tuple<std::string, long, bool>> kinds;
    for (const Cost& cost : costs)
        kinds.emplace_back(cost.pattern.kernel->name, cost.pattern.workers, cost.estimated);
    EXPECT_THAT(kinds, ElementsAre(std::tuple("solve", 1, false), std::tuple("solve", 2, false),
                                   std::tuple("solve", 4, true), std::tuple("solve_gpu", 1, true),
                                   std::tuple("solve_gpu", 2, true)));
    EXPECT_NEAR(costs[0].seconds, 1, 0.01);
    EXPECT_NEAR(costs[1].seconds, 0.6, 0.01);
    EXPECT_NEAR(costs[2].seconds, 0.32, 0.01);
    EXPECT_LT(costs[3].seconds, costs[2].seconds);
}

TEST(Estimates, DoubtOnlyALongWideRunThatWasNoFaster) {
    const TestGraph graph = TestGraph::solver(64);
    const auto wide_wins = [&](double wide, double narrow) {
        Trials survey(graph, test_cluster(1, 2), laptop);
        survey.time("solve", {wide, narrow});
        return survey.costs("solve")[1].seconds < survey.costs("solve")[0].seconds;
    };
    EXPECT_TRUE(wide_wins(0.02, 0.01));
    EXPECT_FALSE(wide_wins(2e-5, 1e-5));
}

TEST(Estimates, ModelCopiesFromOneWorker) {
    const TestGraph graph = TestGraph::chain({"a"});
    Trials survey(graph, test_cluster(1, 4), laptop);
    EXPECT_THAT(survey.time("a", {8}), ElementsAre("square"));
    EXPECT_NEAR(survey.costs("a").back().seconds, 2, 1e-6);
}

TEST(Corrections, ReachTheKernelsOtherWidthsAndIgnoreNoise) {
    const Kernel first;
    const Kernel second;
    const auto corrected = [&](const std::vector<std::optional<RealCost>>& real) {
        std::vector<Cost> costs{{{&first, 1}, 2}, {{&first, 2}, 1}, {{&second, 2}, 2}};
        correct(costs, real);
        return std::vector{costs[0].seconds, costs[1].seconds, costs[2].seconds};
    };
    EXPECT_THAT(corrected({{}, RealCost{1.25, "1"}, {}}), ElementsAre(2.5, 1.25, 2.5));
    EXPECT_THAT(corrected({{}, RealCost{10, "1"}, {}}), ElementsAre(20, 10, 3));
    EXPECT_GT(corrected({{}, RealCost{1.9, "1"}, RealCost{2, "2"}})[1], 2);
    EXPECT_EQ(corrected({{}, RealCost{1.5, "1"}, RealCost{2, "2"}})[1], 1.5);
}

}  // namespace
}  // namespace udop
