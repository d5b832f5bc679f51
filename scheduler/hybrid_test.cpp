#include <gmock/gmock.h>

#include "scheduler/auto.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/scheduled_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

constexpr const char* pin = R"("kernel": "solve_gpu+solve")";

/// As if profiling had found them.
Costs profiled(const TestGraph& graph, const Cluster& cluster, const Rows& rows) {
    Costs costs = graph.costs(cluster, rows);
    for (std::vector<Cost>& of_node : costs)
        for (Cost& cost : of_node) cost.listed = false;
    return costs;
}

TEST(Hybrid, SharesFollowSpeedsAndEachGpuLeadsItsCores) {
    // A GPU is worth five cores, so with three beside it, it takes five eighths.
    const TestGraph graph = TestGraph::solver(256, pin);
    const Scheduled one(schedule_auto, graph, test_cluster(1, 4, 1), solver_rows({1, 2, 4}, 5));
    EXPECT_THAT(one.pattern("solve").hybrid.value().cuts, ElementsAre(0, 160, 192, 224, 256));
    EXPECT_EQ(one.pattern("solve").parts, (Point{4, 1, 1}));
    EXPECT_THAT(one.cores("solve"), SizeIs(4));

    const Scheduled two(schedule_auto, graph, test_cluster(2, 2, 1), solver_rows({1, 2, 4}, 3));
    EXPECT_THAT(two.pattern("solve").hybrid.value().cuts, ElementsAre(0, 96, 128, 224, 256));
    std::vector<std::pair<int, int>> hosts_and_gpus;
    for (const Worker& worker : two.workers("solve")) hosts_and_gpus.emplace_back(worker.host, worker.gpu);
    EXPECT_THAT(hosts_and_gpus,
                ElementsAre(std::pair(0, 0), std::pair(0, none), std::pair(1, 0), std::pair(1, none)));
}

TEST(Hybrid, EachRealShareMeetsItsKernelsRequire) {
    // The slow GPU deserves 4 layers, but needs 32.
    const TestGraph graph = TestGraph::solver(64, std::string(pin) + R"(, "parallel": 2)");
    const Scheduled result(schedule_auto, graph, test_cluster(1, 2, 1), solver_rows({1}, 1.0 / 15));
    EXPECT_THAT(result.pattern("solve").hybrid.value().cuts, ElementsAre(0, 32, 64));
}

TEST(Hybrid, AutoTakesOneOnlyWhereItIsClearlyFaster) {
    const Cluster cluster = test_cluster(1, 4, 1);
    const auto is_hybrid = [&](long n, double gpu_gain, double scale) {
        const TestGraph graph = TestGraph::solver(n);
        Rows rows = solver_rows({1, 2, 4}, gpu_gain);
        for (CostRow& row : rows) row.seconds *= scale;
        return Scheduled(schedule_auto, graph, cluster, profiled(graph, cluster, rows))
            .pattern("solve")
            .hybrid.has_value();
    };
    EXPECT_TRUE(is_hybrid(256, 5, 1));
    EXPECT_FALSE(is_hybrid(256, 50, 1));
    EXPECT_FALSE(is_hybrid(256, 5, 3e-3)) << "copying halos takes longer than the cores save";
}

TEST(Hybrid, IsNoCandidateUnderCostsOrGreedyUnlessAskedFor) {
    const TestGraph graph = TestGraph::solver(256);
    const Cluster cluster = test_cluster(1, 6, 1);
    Rows rows = solver_rows({1, 2, 4}, 5);
    EXPECT_FALSE(Scheduled(schedule_auto, graph, cluster, rows).pattern("solve").hybrid);
    EXPECT_FALSE(
        Scheduled(schedule_greedy, graph, cluster, profiled(graph, cluster, rows)).pattern("solve").hybrid);

    rows.push_back({"solve", "solve_gpu+solve", 4, 1.25});
    const Cost listed = Scheduled(schedule_auto, graph, cluster, rows).schedule.choices[1];
    EXPECT_THAT(listed.pattern.hybrid.value().cuts, ElementsAre(0, 160, 192, 224, 256));
    EXPECT_EQ(listed.seconds, 1.25);
}

TEST(Hybrid, GreedyKeepsAPinnedOnesCoresBesideItsGpu) {
    const TestGraph graph = TestGraph::solver(256, std::string(pin) + R"(, "parallel": 4)");
    const Cluster cluster{.groups = {test_hosts(1, 4, 1), test_hosts(1, 4)}};
    const Scheduled result(schedule_greedy, graph, cluster, solver_rows({1}, 5));
    EXPECT_THAT(result.workers("solve"),
                ElementsAre(Worker{0, 0, 0}, Worker{0, 1}, Worker{0, 2}, Worker{0, 3}));
    EXPECT_THAT(result.hosts("make"), ElementsAre(1));
}

TEST(Hybrid, APinThatCannotBeMetSaysWhy) {
    const auto refusal = [](long n, const std::string& keys, const Cluster& cluster) -> std::string {
        try {
            return std::to_string(TestGraph::solver(n, keys).costs(cluster, solver_rows({1}, 5)).size());
        } catch (const Error& error) {
            return error.what();
        }
    };
    const Cluster cluster = test_cluster(1, 4, 1);
    const std::string pinned = pin;
    EXPECT_THAT(refusal(64, R"("kernel": "solve+solve")", cluster),
                HasSubstr("one GPU kernel and one CPU kernel"));
    EXPECT_THAT(refusal(64, R"("kernel": "solve_gpu+slove")", cluster), HasSubstr("did you mean 'solve'?"));
    EXPECT_THAT(refusal(64, pin, test_cluster(1, 4)), HasSubstr("it needs a GPU"));
    EXPECT_THAT(refusal(64, pin, test_cluster(4, 1, 1)), HasSubstr("no host has a GPU and two cores"));
    EXPECT_THAT(refusal(32, pin, cluster), HasSubstr("no cut gives each worker a share"));
    EXPECT_THAT(refusal(64, pinned + R"(, "parallel": 5)", cluster),
                HasSubstr("5 workers cannot be divided"));
    EXPECT_THAT(refusal(64, pinned + R"(, "parallel": [2, 2, 1])", cluster), HasSubstr("cut along I alone"));
}

}  // namespace
}  // namespace udop
