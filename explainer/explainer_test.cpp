#include "explainer/explainer.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "embedder/embedder.hpp"
#include "explainer/printing.hpp"
#include "model/planning/planning_testing.hpp"
#include "scheduler/auto.hpp"
#include "scheduler/greedy.hpp"

namespace udop {
namespace {

using testing::HasSubstr;
using testing::Not;
using Rows = std::vector<CostRow>;

struct Explained {
    Explanation explanation;
    std::string text;
};

Explained explain(const TestGraph& graph, const Cluster& cluster, const Rows& rows, bool greedy = true,
                  bool replans = true) {
    Diagnostics diagnostics;
    const Candidates candidates =
        candidate_kernels(graph.app, cluster, {}, diagnostics).value_or(Candidates());
    const Costs costs = graph.costs(cluster, rows);
    const auto plan_from = [&](const Costs& some) {
        return embed(graph.app, (greedy ? schedule_greedy : schedule_auto)(graph.app, some, cluster),
                     cluster);
    };
    const Plan plan = plan_from(costs);
    const PlanOrigins origins{graph.app, cluster, candidates, costs, plan, greedy};
    std::vector<int> nodes(costs.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    const Explanation explanation = explain_plan(origins, nodes, [&](const Costs& some) {
        return replans ? std::optional(plan_from(some)) : std::nullopt;
    });
    return {explanation, explanation_text(origins, explanation, false)};
}

TestGraph cycle() {
    return {
        R"("count": {"udop": "Count", "count": 100}, "plus": {"udop": "Plus"}, "a": {"udop": "Square"}, "show": {"udop": "Show"})",
        {"count.out plus.in", "plus.out a.in", "a.out show.in", R"(a.out plus.other "delay": 1)"}};
}

TEST(Explainer, TellsTheChoiceTheRunnerUpAndWhatWasRuledOut) {
    Rows rows{{"count", "count", 1, 0.1}, {"show", "show", 1, 0.1}};
    add_scaling_rows(rows, "a", "square", 8, {1, 2, 4});
    const std::string text = explain(TestGraph::chain({"a"}), test_cluster(1, 6), rows).text;
    EXPECT_THAT(text,
                HasSubstr("The period is limited by core 1 of host 0 (c0), which needs 2 s for each token:\n"
                          "        2 s  100%  a\n3 other cores are as busy.\n"));
    EXPECT_THAT(text, HasSubstr(R"(a (Square)
  chosen     square on 4 cores, taking tokens in turn: 2 s a token, as --costs gives
  where      cores 1-4 of host 0 (c0)
  runner-up  square on 2 cores, taking tokens in turn: 4 s a token, as --costs gives
             with it the period would be 4 s, and the run 100% longer
  ruled out  square_gpu: it needs a GPU, and the cluster has none
)"));
    EXPECT_THAT(text, HasSubstr("ruled out  several workers: Show has neither SPLIT nor PURE"));
}

TEST(Explainer, NamesPinsRequirementsAndMemory) {
    const Rows ends{{"make", "make", 1, 1}, {"show", "show"}};
    const auto text_of = [&](const TestGraph& graph, const Cluster& cluster, Rows rows) {
        rows.insert(rows.end(), ends.begin(), ends.end());
        return explain(graph, cluster, rows).text;
    };
    const std::string pinned = text_of(TestGraph::solver(64, R"("kernel": "solve", "parallel": 2)"),
                                       test_cluster(1, 8, 1), {{"solve", "solve", 2, 1}});
    EXPECT_THAT(pinned, HasSubstr("solve_gpu: the node's 'kernel' key pins another"));
    EXPECT_THAT(pinned, HasSubstr("other widths: the node's 'parallel' is 2"));
    EXPECT_THAT(text_of(TestGraph::solver(16), test_cluster(1, 8, 1), {{"solve", "solve", 1, 1}}),
                HasSubstr("solve_gpu: its REQUIRE I >= 32 && J >= 32 && K >= 64 does not hold"));
    Cluster small_gpu = test_cluster(1, 8, 1);
    small_gpu.groups[0].gpus[0].memory = mebibyte;
    EXPECT_THAT(
        text_of(TestGraph::solver(64), small_gpu, {{"solve", "solve", 1, 1}, {"solve", "solve_gpu", 1, 0.1}}),
        HasSubstr("solve_gpu on 1 GPU: one worker's arrays would not fit the memory of a GPU, which is 1.0 "
                  "MiB at most"));
}

TEST(Explainer, FindsTheCycleOrTheLinkThatLimits) {
    const Rows rows{
        {"count", "count"}, {"plus", "plus", 1, 2}, {"a", "square", 1, 4}, {"show", "show", 1, 3}};
    const Limit limit = explain(cycle(), test_cluster(1, 4), rows).explanation.limits.at(0);
    EXPECT_EQ(limit.name, "the cycle through the delay on a.out -> plus.other");
    ASSERT_EQ(limit.loads.size(), 2);
    EXPECT_EQ(limit.loads[0].name, "a");

    Cluster slow = test_cluster(2, 1);
    slow.network.bytes_per_second = 1;
    const Rows cheap{{"count", "count", 1, 1}, {"show", "show", 1, 1}};
    EXPECT_THAT(explain(TestGraph::chain({}), slow, cheap).text,
                HasSubstr("limited by the link from host 0 (c0), which needs 8 s for each token:\n        8 "
                          "s  100%  count.out -> show.in"));
    slow.network.switches = {{"left", {}, 0.5}, {"right"}};
    slow.network.switch_of_host = {0, 1};
    EXPECT_THAT(explain(TestGraph::chain({}), slow, cheap).text,
                HasSubstr("limited by the uplink from switch 'left', which needs 16 s"));
}

TEST(Explainer, OneTokenGetsItsCriticalPath) {
    const std::string text = explain(TestGraph::solver(64), test_cluster(1, 4),
                                     {{"make", "make", 1, 1}, {"solve", "solve", 2, 3}, {"show", "show"}})
                                 .text;
    EXPECT_THAT(
        text,
        HasSubstr(
            "It takes 4 s, on this critical path:\n        1 s   25%  make\n        3 s   75%  solve\n"));
    EXPECT_THAT(text, Not(HasSubstr("period")));
}

TEST(Explainer, ItsLimitsAndPathAgreeWithTheForecast) {
    const TestGraph looped = cycle();
    const TestGraph solver = TestGraph::solver(64);
    const TestGraph chain = TestGraph::chain({"a", "b"});
    for (unsigned seed = 0; seed < 30; seed++) {
        std::mt19937 random(seed);
        const auto time = [&] { return std::uniform_real_distribution(1e-6, 1e-3)(random); };
        const TestGraph& graph = seed % 3 == 0 ? looped : seed % 3 == 1 ? solver : chain;
        Rows rows;
        for (std::size_t node = 0; node < graph.app.origins.size(); node++)
            for (const Kernel* kernel : graph.app.origins[node].kernels)
                add_scaling_rows(rows, graph.app.flow.nodes[node].name, kernel->name, time(), {1, 2, 3});
        Cluster cluster{.groups = {test_hosts(2, 2, 1), test_hosts(2, 1)}};
        cluster.network.bytes_per_second = seed % 3 == 1 ? 1e12 : 8 / time();
        const Explanation explanation = explain(graph, cluster, rows, seed % 2 == 0, false).explanation;
        const Forecast& forecast = explanation.forecast;
        double loads = 0;
        for (const Load& load : explanation.limits.at(0).loads) loads += load.seconds;
        EXPECT_NEAR(loads, forecast.pace, forecast.pace * 1e-6) << seed;
        double path = 0;
        for (const PathStep& step : explanation.critical_path)
            path += step.load.seconds + step.travel_seconds;
        EXPECT_NEAR(path, forecast.latency, forecast.latency * 1e-6) << seed;
    }
}

TEST(Explainer, ManyNodesGetALineEach) {
    std::vector<std::string> names;
    Rows rows{{"count", "count"}, {"show", "show"}};
    for (int index = 0; index < 200; index++) {
        names.push_back(fmt::format("n{}", index));
        add_scaling_rows(rows, names.back(), "square", 1 + index, {1, 2});
    }
    const std::string text = explain(TestGraph::chain(names), test_cluster(100, 8), rows, true, false).text;
    EXPECT_THAT(text, HasSubstr("The 10 busiest nodes:\n\nn199 (Square)\n"));
    EXPECT_THAT(text, HasSubstr("\n  n0: square on 2 cores"));
    EXPECT_LT(std::ranges::count(text, '\n'), 300);
}

}  // namespace
}  // namespace udop
