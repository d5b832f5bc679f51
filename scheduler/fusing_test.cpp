#include "scheduler/fusing.hpp"

#include <gmock/gmock.h>

#include "model/planning/memory.hpp"
#include "scheduler/scheduled_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr long points = 1 << 24;

Schedule fusing(const Application& app, const Costs& costs, const Cluster& cluster) {
    return schedule_with_fusions(app, costs, cluster, SchedulerKind::automatic);
}

/// `emit`, three stencils with these further keys for the second, and `drain`.
TestGraph blurs(const std::string& keys = {}) {
    return {R"("emit": {"udop": "Emit", "params": {"M": )" + std::to_string(points) + R"(}},
               "a": {"udop": "Blur"}, "b": {"udop": "Blur", )" +
                keys + R"(}, "c": {"udop": "Blur"},
               "drain": {"udop": "Drain"})",
            {"emit.out a.in", "a.out b.in", "b.out c.in", "c.out drain.in"}};
}

Rows blur_rows(const std::vector<long>& widths) {
    Rows rows{{"emit", "emit", 1, 0.01}, {"drain", "drain", 1, 0.01}};
    for (const char* node : {"a", "b", "c"}) add_scaling_rows(rows, node, "blur", 1, widths);
    return rows;
}

Costs with_offer(Costs costs, const Fusion& fusion, double ratio) {
    for (int node = fusion.first_node; node < fusion.end_node; node++)
        for (Cost& cost : costs[node])
            if (!cost.pattern.on_gpu()) cost.fused = {fusion, ratio};
    return costs;
}

const Fusion three_blurs{1, 4, {1, {4096}}};
const Fusion deep_solver{1, 2, {4, {1, 16, 0}}};

TEST(Fusing, GivesFusedNodesTheSameWorkersOnAllHosts) {
    const TestGraph graph = blurs();
    const Cluster cluster = test_cluster(2, 2);
    const Scheduled fused(fusing, graph, cluster,
                          with_offer(graph.costs(cluster, blur_rows({1, 2, 4})), three_blurs, 0.5));
    EXPECT_THAT(fused.schedule.fusions, ElementsAre(three_blurs));
    EXPECT_THAT(fused.hosts("a"), ElementsAre(0, 1));
    for (const char* node : {"b", "c"}) {
        EXPECT_EQ(fused.workers(node), fused.workers("a"));
        EXPECT_EQ(fused.pattern(node).parts, fused.pattern("a").parts);
        EXPECT_DOUBLE_EQ(fused.schedule.choices[graph.index_of(node)].seconds, 0.125);
    }
}

TEST(Fusing, DeclinesAGainThatMayBeNoise) {
    const TestGraph graph = TestGraph::solver(128);
    const Cluster cluster = test_cluster(1, 2);
    const Costs costs = graph.costs(cluster, solver_rows({1, 2}));
    EXPECT_THAT(fusing(graph.app, with_offer(costs, deep_solver, 0.9), cluster).fusions,
                ElementsAre(deep_solver));
    const Schedule declined = fusing(graph.app, with_offer(costs, deep_solver, 0.97), cluster);
    EXPECT_THAT(declined.fusions, IsEmpty());
    EXPECT_DOUBLE_EQ(declined.choices[1].seconds, 5);
}

TEST(Fusing, LeavesNodesOnAFasterGpuAlone) {
    const TestGraph graph = blurs();
    const Cluster cluster = test_cluster(1, 2, 1);
    Rows rows = blur_rows({1, 2});
    for (const char* node : {"a", "b", "c"}) rows.push_back({node, "blur_gpu", 1, 0.01});
    const Scheduled plan(fusing, graph, cluster, with_offer(graph.costs(cluster, rows), three_blurs, 0.5));
    EXPECT_THAT(plan.schedule.fusions, IsEmpty());
    EXPECT_TRUE(plan.pattern("b").on_gpu());
}

TEST(Fusing, IgnoresOffersForANodeWithTilingOff) {
    const TestGraph graph = TestGraph::solver(128, R"("tiling": "none")");
    const Cluster cluster = test_cluster(1, 2);
    const Costs costs = with_offer(graph.costs(cluster, solver_rows({1, 2})), deep_solver, 0.5);
    EXPECT_THAT(fusing(graph.app, costs, cluster).fusions, IsEmpty());
}

TEST(Fusing, GoesLessDeepWhereHostsWouldComputeTooMuchTwice) {
    const TestGraph graph = TestGraph::solver(128, R"("parallel": [4, 1, 1])");
    const Cluster cluster = test_cluster(4, 1);
    const Costs costs = with_offer(graph.costs(cluster, solver_rows({4})), {1, 2, {16, {1, 16, 0}}}, 0.4);
    const Schedule schedule = fusing(graph.app, costs, cluster);
    EXPECT_THAT(schedule.fusions, ElementsAre(Fusion{1, 2, {7, {1, 16, 0}}}));
    EXPECT_TRUE(schedule.choices[1].estimated);
}

TEST(Fusing, KeepsToAPinUnderBothSchedulers) {
    const TestGraph graph = blurs(R"("tiling": {"tile": [4096]})");
    const Cluster cluster = test_cluster(1, 4);
    for (const SchedulerKind kind : {SchedulerKind::automatic, SchedulerKind::greedy})
        EXPECT_THAT(
            schedule_with_fusions(graph.app, graph.costs(cluster, blur_rows({1, 2})), cluster, kind).fusions,
            ElementsAre(three_blurs));
}

TEST(Fusing, RefusesAPinWithOnlyGpuCandidates) {
    const TestGraph graph = TestGraph::solver(128, R"("tiling": {"depth": 2})");
    const Cluster cluster = test_cluster(1, 2, 1);
    const Costs costs =
        graph.costs(cluster, {{"make", "make", 1, 1}, {"solve", "solve_gpu", 1, 1}, {"show", "show", 1, 1}});
    EXPECT_THAT(refusal_of([&] { fusing(graph.app, costs, cluster); }),
                HasSubstr("no candidate of node 'solve' is a CPU kernel that can be tiled"));
}

TEST(Fusing, HoldsNoMemoryForWhatPassesBetweenFusedNodes) {
    const TestGraph graph = blurs();
    const Cluster cluster = test_cluster(1, 1);
    Problem stream(graph.app, cluster);
    stream.most_firings = 2;
    const auto arrays_held = [&](double ratio) {
        const Schedule schedule =
            fusing(graph.app, with_offer(graph.costs(cluster, blur_rows({1})), three_blurs, ratio), cluster);
        return peak_bytes(stream, lay_out(schedule), std::vector<long>(stream.links.size(), 1)).front() /
               (4 * points);
    };
    EXPECT_NEAR(arrays_held(1), 4, 0.01);
    EXPECT_NEAR(arrays_held(0.5), 2, 0.01);
}

TEST(Fusing, ExchangesADeeperHaloLessOften) {
    Cluster cluster = test_cluster(2, 1);
    cluster.network.latency_seconds = 1;
    const auto forecast = [&](const std::string& tiling) {
        const TestGraph graph = TestGraph::solver(128, R"("parallel": [2, 1, 1], "tiling": )" + tiling);
        Schedule schedule = fusing(graph.app, graph.costs(cluster, solver_rows({2})), cluster);
        schedule.workers[0] = schedule.workers[1] = {{0, 0}, {1, 0}};
        const Problem problem(graph.app, cluster);
        const std::vector<NodeLayout> layouts = lay_out(schedule);
        return std::pair(estimate_traffic(problem, layouts).overhead[1],
                         peak_bytes(problem, layouts, std::vector<long>(problem.links.size(), 1)).front());
    };
    const auto [untiled_seconds, untiled_bytes] = forecast(R"("none")");
    const auto [tiled_seconds, tiled_bytes] = forecast(R"({"depth": 4})");
    EXPECT_NEAR(untiled_seconds, 100 - 5, 2);
    EXPECT_NEAR(tiled_seconds, 25 - 5, 2);
    EXPECT_GT(tiled_bytes, untiled_bytes);
}

}  // namespace
}  // namespace udop
