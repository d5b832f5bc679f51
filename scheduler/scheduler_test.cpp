#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "scheduler/auto.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/scheduled_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

TEST(Greedy, SwapsWithinTheSlowestStageAndThenTheFastestNode) {
    const TestGraph graph = TestGraph::chain({"a", "b", "c"});
    Rows rows = chain_ends();
    for (const auto& [node, work] : {std::pair{"a", 4}, {"b", 20}, {"c", 8}})
        add_scaling_rows(rows, node, "square", work, {1, 2, 4});
    const auto widths = [&](int cores) {
        const Scheduled result(schedule_greedy, graph, test_cluster(1, cores), rows);
        return std::vector{result.pattern("a").workers, result.pattern("b").workers,
                           result.pattern("c").workers};
    };
    EXPECT_THAT(widths(14), ElementsAre(4, 4, 4));
    EXPECT_THAT(widths(9), ElementsAre(1, 4, 2));
    EXPECT_THAT(widths(8), ElementsAre(1, 4, 1));
    EXPECT_THAT(widths(6), ElementsAre(1, 2, 1));
    EXPECT_EQ(refusal_of([&] { widths(3); }),
              "the cluster is 2 cores short: the graph needs at least 5 cores, and it has 3");
}

TEST(Greedy, TradesAGpuForMoreCores) {
    const TestGraph graph = TestGraph::chain({"a", "b"});
    Rows rows = chain_ends();
    rows.insert(rows.end(), {{"a", "square_gpu", 1, 1}, {"b", "square_gpu", 1, 2}});
    const auto schedule = [&] { return Scheduled(schedule_greedy, graph, test_cluster(1, 8, 1), rows); };
    EXPECT_EQ(refusal_of(schedule),
              "the cluster is 1 GPU short: the graph needs at least 2 GPUs, and it has 1");
    rows.push_back({"a", "square", 4, 3});
    EXPECT_EQ(schedule().pattern("a").workers, 4);
    EXPECT_TRUE(schedule().pattern("b").on_gpu());
}

TEST(Greedy, CountsMemory) {
    const TestGraph graph = TestGraph::solver(128);  // Each array is 16 MiB.
    const auto refusal = [&](const Cluster& cluster, const Rows& rows) {
        return refusal_of([&] { Scheduled(schedule_greedy, graph, cluster, rows); });
    };
    EXPECT_EQ(refusal(test_cluster(4, 4, 0, 20 * mebibyte), solver_rows({1})),
              "memory is 12.0 MiB short: a worker of node 'solve' holds at least 32.0 MiB, and no host has "
              "over 20.0 MiB");
    EXPECT_EQ(refusal(test_cluster(1, 9, 0, 20 * mebibyte), solver_rows({4})),
              "memory is 12.0 MiB short: the graph needs at least 32.0 MiB, and the cluster has 20.0 MiB");

    Cluster small_gpu = test_cluster(1, 4, 1);
    small_gpu.groups[0].gpus[0].memory = 20 * mebibyte;
    EXPECT_FALSE(
        Scheduled(schedule_greedy, graph, small_gpu, solver_rows({1}, 10)).pattern("solve").on_gpu());
}

TEST(Auto, GivesASolverEveryCoreAndMakesItsGridInPlace) {
    const TestGraph graph = TestGraph::solver(256);
    for (const auto& [hosts, cores] : {std::pair{1, 1}, {1, 2}, {4, 1}, {4, 8}}) {
        const Scheduled result(schedule_auto, graph, test_cluster(hosts, cores),
                               solver_rows({1, 2, 4, 8, 16, 32}));
        EXPECT_THAT(result.cores("solve"), SizeIs(hosts * cores));
        EXPECT_EQ(result.workers("make"), result.workers("solve"));
        EXPECT_EQ(result.pattern("make").parts, result.pattern("solve").parts);
    }
}

TEST(Auto, KeepsASourceOnItsSolversGpusAndParts) {
    const TestGraph graph = TestGraph::solver(128, R"("parallel": [1, 2, 2])");
    const Scheduled result(schedule_auto, graph, test_cluster(100, 8, 1), solver_rows({1, 4, 32}, 20));
    EXPECT_TRUE(result.pattern("solve").on_gpu());
    EXPECT_THAT(result.hosts("solve"), SizeIs(4));
    EXPECT_EQ(result.workers("make"), result.workers("solve"));
    EXPECT_EQ(result.pattern("make").parts, (Point{1, 2, 2}));
}

TEST(Auto, StaysOnOneHostWhenHalosCostMoreThanHostsGain) {
    Cluster cluster = test_cluster(4, 2);
    cluster.network.bytes_per_second = 1e6;
    const TestGraph graph = TestGraph::solver(128);
    const Scheduled result(schedule_auto, graph, cluster, solver_rows({1, 2, 4, 8}));
    EXPECT_THAT(result.hosts("solve"), SizeIs(1));
    EXPECT_THAT(result.cores("solve"), SizeIs(2));
}

TEST(Auto, SpreadsAPinnedWidthOverDistinctCoresAsFarAsThereAreAny) {
    const TestGraph graph = TestGraph::solver(8, R"("parallel": [2, 2, 2])");
    Rows rows{{"make", "make", 1, 1e-7}, {"solve", "solve", 8, 1e-7}, {"show", "show", 1, 1e-7}};
    for (const auto& [hosts, cores, hosts_used] :
         {std::tuple{1, 1, 1}, {3, 1, 3}, {8, 1, 8}, {2, 2, 2}, {9, 4, 2}}) {
        const Scheduled result(schedule_auto, graph, test_cluster(hosts, cores), rows);
        EXPECT_THAT(result.workers("solve"), SizeIs(8));
        EXPECT_THAT(result.cores("solve"), SizeIs(std::min(8, hosts * cores)));
        EXPECT_THAT(result.hosts("solve"), SizeIs(hosts_used));
    }
}

TEST(Auto, SpreadsOverHostsForTheirMemory) {
    const TestGraph graph = TestGraph::solver(128);
    const auto schedule = [&](long memory) {
        return Scheduled(schedule_auto, graph, test_cluster(4, 8, 0, memory), solver_rows({1, 4}));
    };
    EXPECT_THAT(schedule(33 * mebibyte).hosts("solve"), SizeIs(1));
    EXPECT_THAT(schedule(9 * mebibyte).hosts("solve"), SizeIs(4));
    EXPECT_THAT(refusal_of([&] { schedule(6 * mebibyte); }),
                testing::MatchesRegex("memory is .* MiB short on host .*"));
}

TEST(Auto, TakesGpusThatHaveAFreeCoreBesideThem) {
    const TestGraph graph = TestGraph::chain({"a"});
    Rows rows = chain_ends();
    rows.push_back({"a", "square_gpu", 2, 1});
    EXPECT_NEAR(Scheduled(schedule_auto, graph, test_cluster(4, 1, 2), rows).period, 1, 1e-3);
}

TEST(Auto, FreesASingleTokensArraysAfterTheirLastUse) {
    const TestGraph graph(
        R"("make": {"udop": "Make", "params": {"I": 128, "J": 128, "K": 256}}, "show": {"udop": "Show"},
                             "a": {"udop": "Solve"}, "b": {"udop": "Solve"}, "c": {"udop": "Solve"})",
        {"make.out a.in", "a.out b.in", "b.out c.in", "c.total show.in"});
    const Rows rows{{"make", "make"}, {"a", "solve"}, {"b", "solve"}, {"c", "solve"}, {"show", "show"}};
    const auto refusal = [&](long memory) {
        return refusal_of([&] { Scheduled(schedule_auto, graph, test_cluster(1, 1, 0, memory), rows); });
    };
    EXPECT_EQ(refusal(33 * mebibyte), "no error");
    EXPECT_EQ(refusal(30 * mebibyte),
              "memory is 2.0 MiB short on host 0, which has 30.0 MiB and would hold 32.0 MiB");
}

TEST(Auto, FusesCheapNeighboursAndSeparatesCostlyOnes) {
    const TestGraph graph = TestGraph::chain({"a", "b"});
    const auto schedule = [&](double seconds) {
        Rows rows = chain_ends(1e-8);
        rows.insert(rows.end(), {{"a", "square", 1, seconds}, {"b", "square", 1, seconds}});
        return Scheduled(schedule_auto, graph, test_cluster(2, 4), rows);
    };
    const Scheduled cheap = schedule(1e-8);
    for (const char* node : {"a", "b", "show"}) EXPECT_EQ(cheap.workers(node), cheap.workers("count"));
    const Scheduled costly = schedule(1e-3);
    EXPECT_NE(costly.workers("a"), costly.workers("b"));
    EXPECT_EQ(costly.hosts("a"), costly.hosts("b"));
}

TEST(Auto, RunsOneTokensBranchesSideBySide) {
    const TestGraph graph(
        R"("count": {"udop": "Count"}, "a": {"udop": "Square"}, "b": {"udop": "Square"},
                             "plus": {"udop": "Plus"}, "show": {"udop": "Show"})",
        {"count.out a.in", "count.out b.in", "a.out plus.in", "b.out plus.other", "plus.out show.in"});
    Rows rows = chain_ends();
    rows.insert(rows.end(), {{"a", "square", 1, 5}, {"b", "square", 1, 5}, {"plus", "plus", 1, 0.1}});
    const Scheduled result(schedule_auto, graph, test_cluster(1, 2), rows);
    EXPECT_NE(result.workers("a"), result.workers("b"));
}

TEST(Auto, SpendsNoCopiesOnACycleThatTheyCannotShorten) {
    const TestGraph graph(
        R"("count": {"udop": "Count", "count": 1000}, "plus": {"udop": "Plus"}, "a": {"udop": "Square"},
                             "show": {"udop": "Show"})",
        {"count.out plus.in", "plus.out a.in", R"(a.out plus.other "delay": 1)", "a.out show.in"});
    Rows rows = chain_ends();
    add_scaling_rows(rows, "plus", "plus", 1, {1, 2});
    add_scaling_rows(rows, "a", "square", 4, {1, 2, 4});
    const Scheduled result(schedule_auto, graph, test_cluster(1, 8), rows);
    EXPECT_EQ(result.pattern("a").workers, 1);
    EXPECT_NEAR(result.period, 5, 1e-3);
}

/// The least period without shared cores or GPUs, from `node` on.
double best_unshared_period(const Costs& costs, std::size_t node, long cores, long gpus) {
    if (cores < 0 || gpus < 0) return HUGE_VAL;
    if (node == costs.size()) return 0;
    double best = HUGE_VAL;
    for (const Cost& cost : costs[node]) {
        const long workers = cost.pattern.workers;
        const double rest = best_unshared_period(costs, node + 1, cores - workers,
                                                 gpus - (cost.pattern.on_gpu() ? workers : 0));
        best = std::min(best, std::max(cost.seconds, rest));
    }
    return best;
}

TEST(Auto, IsNeverWorseOnAChainThanTheBestPlanWithoutSharing) {
    const std::vector<std::string> names{"a", "b", "c", "d", "e"};
    const TestGraph graph = TestGraph::chain(names);
    for (unsigned seed = 0; seed < 30; seed++) {
        std::mt19937 random(seed);
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(random);
        };
        const int cores = static_cast<int>(between(7, 17));
        const int gpus = static_cast<int>(between(0, 4));
        Rows rows = chain_ends();
        for (const std::string& name : names) {
            const double work = between(1, 60), scaling = between(0.6, 1), gain = between(0.5, 12);
            for (const long width : {1, 2, 3, 4, 8})
                rows.push_back({name, "square", width, work / std::pow(width, scaling)});
            for (const long width : {1, 2})
                rows.push_back({name, "square_gpu", width, work / gain / std::pow(width, scaling)});
        }
        const Cluster cluster = test_cluster(1, cores, gpus);
        EXPECT_LE(Scheduled(schedule_auto, graph, cluster, rows).period,
                  best_unshared_period(graph.costs(cluster, rows), 0, cores, gpus) * 1.001)
            << "seed " << seed;
    }
}

TEST(Auto, CutsAChainOnlyWhereItsWorkRepaysTheCrossings) {
    const std::vector<std::string> names{"a", "b", "c", "d", "e", "f", "g", "h"};
    const TestGraph graph = TestGraph::chain(names);
    const auto cores_for = [&](double seconds) {
        Rows rows = chain_ends(seconds);
        for (const std::string& name : names) rows.push_back({name, "square", 1, seconds});
        const Scheduled scheduled(schedule_auto, graph, test_cluster(2, 16), rows);
        return std::set(scheduled.schedule.workers.begin(), scheduled.schedule.workers.end()).size();
    };
    EXPECT_EQ(cores_for(5e-9), 1U);
    EXPECT_EQ(cores_for(5e-6), 10U);
}

TEST(Auto, LeavesNoQueueOnTheCoreOfASourceThatMayBlock) {
    const TestGraph graph(R"("listen": {"udop": "Listen"}, "log": {"udop": "Log"}, "show": {"udop": "Show"})",
                          {"listen.out log.in", "log.out show.in"});
    const auto plan_for = [&](double source, double middle, double sink) {
        const Rows rows{
            {"listen", "listen_in", 1, source}, {"log", "log_it", 1, middle}, {"show", "show", 1, sink}};
        return Scheduled(schedule_auto, graph, test_cluster(1, 2), rows);
    };
    const Scheduled uneven = plan_for(2e-4, 1e-3, 2e-4);
    EXPECT_NE(uneven.cores("show"), uneven.cores("listen"));
    const Scheduled cheap = plan_for(5e-9, 5e-9, 5e-9);
    EXPECT_EQ(cheap.cores("log"), cheap.cores("listen"));
    EXPECT_EQ(cheap.cores("show"), cheap.cores("listen"));
}

TEST(Auto, KeepsALargeClusterBusyWithALargeGraph) {
    std::vector<std::string> names;
    Rows rows = chain_ends(1e-3);
    double work = 0;
    for (int node = 0; node < 1000; node++) {
        names.push_back("n" + std::to_string(node));
        add_scaling_rows(rows, names.back(), "square", 1 + node % 7, {1, 8, 16, 32, 64, 128, 256, 80000});
        work += 1 + node % 7;
    }
    const TestGraph graph = TestGraph::chain(names);
    EXPECT_LT(Scheduled(schedule_auto, graph, test_cluster(10000, 8), rows).period,
              1.5 * work / 80000 + 1e-3);
}

}  // namespace
}  // namespace udop
