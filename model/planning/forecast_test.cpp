#include "model/planning/forecast.hpp"

#include <gmock/gmock.h>

#include "model/planning/memory.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

/// Each node's one row, on the given workers.
struct Placed {
    Placed(const TestGraph& graph, Cluster hosts, const std::vector<CostRow>& rows,
           std::vector<std::vector<Worker>> workers)
        : cluster(std::move(hosts)), problem(graph.app, cluster), schedule{.workers = std::move(workers)} {
        for (const std::vector<Cost>& costs : graph.costs(cluster, rows))
            schedule.choices.push_back(costs.front());
        layouts = lay_out(schedule);
    }

    [[nodiscard]] double overhead(int node) const {
        return estimate_traffic(problem, layouts).overhead[node];
    }
    [[nodiscard]] std::vector<double> mebibytes() const {
        std::vector<double> bytes = peak_bytes(problem, layouts, queue_capacities(problem, layouts));
        for (double& amount : bytes) amount /= mebibyte;
        return bytes;
    }

    Cluster cluster;
    Problem problem;
    Schedule schedule;
    std::vector<NodeLayout> layouts;
};

Placed solver_on_two_hosts(const TestGraph& graph, double seconds, const Network& network = {}) {
    Cluster cluster = test_cluster(2, 1);
    cluster.network = network;
    return {graph,
            cluster,
            {{"make", "make", 2}, {"solve", "solve", 2, seconds}, {"show", "show"}},
            {{{0}, {1}}, {{0}, {1}}, {{0}}}};
}

TEST(Forecast, ALoopWaitsOnlyForTheTravelThatOutlastsItsComputing) {
    // A halo of 128 KiB takes 10 ms, in each of 100 sweeps and once before them.
    const TestGraph graph = TestGraph::solver(128, R"("parallel": [2, 1, 1])");
    const Network slow{.bytes_per_second = 128 * 1024 / 10e-3, .latency_seconds = 0};
    EXPECT_NEAR(solver_on_two_hosts(graph, 0, slow).overhead(1), 1, 0.01);
    EXPECT_NEAR(solver_on_two_hosts(graph, 0.4, slow).overhead(1), 0.6, 0.01);
    EXPECT_NEAR(solver_on_two_hosts(graph, 2, slow).overhead(1), 0, 0.01);
}

TEST(Forecast, AReductionIsWaitedForWheneverItIsRead) {
    const Network far{.latency_seconds = 1e-3};
    const TestGraph until(
        R"("make": {"udop": "Make", "params": {"I": 8, "J": 8, "K": 8}}, "show": {"udop": "Show"},
        "solve": {"udop": "Solve", "loop": {"count": 100, "carry": {"out": "in"}, "until": "total < 1"}})",
        {"make.out solve.in", "solve.total show.in"});
    EXPECT_NEAR(solver_on_two_hosts(TestGraph::solver(8), 10, far).overhead(1), 1e-3, 3e-4);
    EXPECT_NEAR(solver_on_two_hosts(until, 10, far).overhead(1), 0.2, 1e-3);
}

TEST(Forecast, ASmallTokenIsFreeOnOneCoreAndCostsBothEndsOfACrossing) {
    const TestGraph graph = TestGraph::chain({"a"});
    const auto overheads = [&](const std::vector<Worker>& middle) {
        const Placed placed(graph, test_cluster(2, 3),
                            {{"count", "count"}, {"a", "square", std::ssize(middle)}, {"show", "show"}},
                            {{{0}}, middle, {{0}}});
        return std::pair(placed.overhead(0), placed.overhead(2));
    };
    EXPECT_EQ(overheads({{0, 0}}), std::pair(0.0, 0.0));
    const auto [to_thread, from_thread] = overheads({{0, 1}});
    EXPECT_GT(to_thread, 0);
    EXPECT_EQ(to_thread, from_thread);
    EXPECT_GT(overheads({{1, 0}}).second, from_thread);
    EXPECT_GT(overheads({{0, 1}, {0, 2}}).first, to_thread);  // Copies are not called straight.
}

TEST(Memory, ALoopHoldsTwoBuffersWithTheirHalos) {
    // Half an array is 8 MiB. Each has a layer of 1/8 MiB round it, which also comes and goes as a message.
    EXPECT_THAT(solver_on_two_hosts(TestGraph::solver(128), 1).mebibytes(),
                testing::Each(DoubleNear(16.5, 0.13)));
}

TEST(Memory, QueuesCountAndShrinkWhereMemoryIsShort) {
    const auto mebibytes = [](long tokens, std::optional<long> memory, int sink_host) {
        const TestGraph graph(
            R"("sink": {"udop": "Drain"}, "source": {"udop": "Emit", "params": {"M": 262144}, "count": )" +
                std::to_string(tokens) + "}",
            {"source.out sink.in"});
        return Placed(graph, test_cluster(2, 2, 0, memory), {{"source", "emit"}, {"sink", "drain"}},
                      {{{0}}, {{sink_host, 1}}})
            .mebibytes();
    };
    EXPECT_THAT(mebibytes(1, {}, 0), ElementsAre(1, 0));
    EXPECT_THAT(mebibytes(2, {}, 0), ElementsAre(2, 0));
    EXPECT_THAT(mebibytes(100, {}, 0), ElementsAre(5, 0));
    EXPECT_THAT(mebibytes(100, 3 * mebibyte, 0), ElementsAre(3, 0));
    EXPECT_THAT(mebibytes(100, {}, 1), ElementsAre(2, 4));
}

}  // namespace
}  // namespace udop
