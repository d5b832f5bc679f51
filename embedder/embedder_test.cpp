#include "embedder/embedder.hpp"

#include <gmock/gmock.h>

#include "embedder/plan_json.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using Rows = std::vector<CostRow>;

/// Embeds each node's one row.
Plan plan_of(const TestGraph& graph, const Cluster& cluster, const Rows& rows,
             std::vector<std::vector<Worker>> workers = {}) {
    Schedule schedule{.workers = std::move(workers)};
    for (const std::vector<Cost>& costs : graph.costs(cluster, rows))
        schedule.choices.push_back(costs.front());
    return embed(graph.app, schedule, cluster);
}

Rows solver_rows(long makers, const std::string& kernel, long solvers) {
    return {{"make", "make", makers, 0.5}, {"solve", kernel, solvers, 2}, {"show", "show", 1, 0.25}};
}

TEST(Embedder, FillsHostsBreadthFirst) {
    const TestGraph graph(R"("count": {"udop": "Count"}, "a": {"udop": "Square"}, "deep": {"udop": "Show"},
                             "near": {"udop": "Show"})",
                          {"count.out a.in", "a.out deep.in", "count.out near.in"});
    const Plan plan = plan_of(graph, test_cluster(4, 2),
                              {{"count", "count"}, {"a", "square", 2}, {"deep", "show"}, {"near", "show"}});
    const auto workers = [&](const char* node) { return plan.program.stages[graph.index_of(node)].workers; };
    EXPECT_THAT(workers("count"), ElementsAre(Worker{0, 0}));
    EXPECT_THAT(workers("a"), ElementsAre(Worker{0, 1}, Worker{1, 0}));
    EXPECT_THAT(workers("near"), ElementsAre(Worker{1, 1}));
    EXPECT_THAT(workers("deep"), ElementsAre(Worker{2, 0}));
    EXPECT_THAT(plan.program.hosts, ElementsAre("c0", "c1", "c2"));
}

TEST(Embedder, KeepsACoreBesideEachGpuThatIsNeeded) {
    const TestGraph graph = TestGraph::solver(64);
    const Cluster cluster{.groups = {test_hosts(1, 2, 1), test_hosts(1, 8)}};
    const Plan plan = plan_of(graph, cluster, solver_rows(4, "solve_gpu", 1));
    EXPECT_THAT(plan.program.stages[0].workers,
                ElementsAre(Worker{0, 0}, Worker{1, 0}, Worker{1, 1}, Worker{1, 2}));
    EXPECT_THAT(plan.program.stages[1].workers, ElementsAre(Worker{0, 1, 0}));

    const Cluster starved{.groups = {test_hosts(1, 1, 2), test_hosts(1, 8)}};
    EXPECT_EQ(
        refusal_of([&] { plan_of(graph, starved, solver_rows(1, "solve_gpu", 2)); }),
        "the hosts with GPUs have cores for 1 of the 2 GPU workers, and each needs one on its GPU's host");
}

TEST(Embedder, MovesOnWhenAHostsMemoryIsFull) {
    const TestGraph graph = TestGraph::solver(128);  // Each array is 16 MiB.
    // The first host holds the array and its packed copy, and the others two buffers of a half.
    const Cluster cluster{.groups = {test_hosts(1, 1, 0, 33 * mebibyte), test_hosts(8, 8, 0, 17 * mebibyte)}};
    const Plan plan = plan_of(graph, cluster, solver_rows(1, "solve", 4));
    EXPECT_THAT(plan.program.stages[1].workers,
                ElementsAre(Worker{1, 0}, Worker{1, 1}, Worker{2, 0}, Worker{2, 1}));
    EXPECT_EQ(
        refusal_of([&] { plan_of(graph, test_cluster(1, 8, 0, 24 * mebibyte), solver_rows(1, "solve", 4)); }),
        "memory is 8.0 MiB short on host 0, which has 24.0 MiB and would hold 32.0 MiB");
}

TEST(Embedder, WritesThePlanWithTheClustersHostNumbers) {
    const TestGraph graph = TestGraph::solver(64);
    const Cluster cluster{.groups = {test_hosts(3, 4), test_hosts(4, 2, 1)}};
    const Plan plan = plan_of(graph, cluster, solver_rows(2, "solve_gpu", 2),
                              {{{4, 1}, {6, 1}}, {{4, 0, 0}, {6, 0, 0}}, {{2, 3}}});
    EXPECT_THAT(plan.program.hosts, ElementsAre("c0", "g0", "g1"));
    EXPECT_THAT(plan.program.stages[1].workers, ElementsAre(Worker{1, 0, 0}, Worker{2, 0, 0}));
    EXPECT_NEAR(plan.latency, 2.75, 0.02);

    Json json = plan_json(graph.app, plan);
    EXPECT_EQ(json.at("seconds").real(), plan.latency);
    json.set("latency", 0);
    json.set("seconds", 0);
    EXPECT_EQ(json.dump(),
              Json::parse(R"({"period": 2.0, "latency": 0, "hosts_used": 3, "seconds": 0, "stages": {
        "make": {"kernel": "make", "target": "cpu", "parallel": 2, "parts": [2, 1, 1], "seconds": 0.5,
                 "estimated": false, "workers": [{"host": 3, "core": 1}, {"host": 4, "core": 1}]},
        "solve": {"kernel": "solve_gpu", "target": "cuda", "parallel": 2, "parts": [2, 1, 1], "seconds": 2.0,
                  "estimated": false, "workers": [{"host": 3, "core": 0, "gpu": 0}, {"host": 4, "core": 0, "gpu": 0}]},
        "show": {"kernel": "show", "target": "cpu", "parallel": 1, "seconds": 0.25, "estimated": false,
                 "workers": [{"host": 0, "core": 3}]}},
        "channels": [{"from": "make.out", "to": "solve.in", "transports": ["memory", "mpi"]},
                     {"from": "solve.total", "to": "show.in", "transports": ["mpi"]}]})")
                  .dump());
}

TEST(Embedder, ClaimsWhatEachHostHolds) {
    const Plan solver = plan_of(TestGraph::solver(128), test_cluster(2, 2), solver_rows(1, "solve", 1),
                                {{{0}}, {{0}}, {{1}}});
    EXPECT_NEAR(static_cast<double>(solver.claims[0].planned_bytes), 32 * mebibyte, 100);
    EXPECT_EQ(solver.claims[1].planned_bytes, 8);
    EXPECT_FALSE(solver.claims[0].has_unknown_sizes);

    const TestGraph ramp(R"("ramp": {"udop": "Ramp"}, "sum": {"udop": "Sum"}, "show": {"udop": "Show"})",
                         {"ramp.out sum.in", "sum.out show.in"});
    const Plan plan = plan_of(ramp, test_cluster(2, 2), {{"ramp", "ramp"}, {"sum", "sum"}, {"show", "show"}},
                              {{{0}}, {{0}}, {{1}}});
    EXPECT_TRUE(plan.claims[0].has_unknown_sizes);
    EXPECT_FALSE(plan.claims[1].has_unknown_sizes);
}

TEST(Embedder, NamesOnlyTheTransportsThatCarryTokens) {
    const TestGraph graph = TestGraph::chain({"a", "b"});
    const auto between_copies = [&](const std::vector<Worker>& a, const std::vector<Worker>& b) {
        const Rows rows{{"count", "count"},
                        {"a", "square", std::ssize(a)},
                        {"b", "square", std::ssize(b)},
                        {"show", "show"}};
        const Transports used =
            plan_of(graph, test_cluster(2, 4), rows, {{{0, 0}}, a, b, {{0, 0}}}).transports[1];
        return std::pair(used.memory, used.network);
    };
    EXPECT_EQ(between_copies({{0, 0}, {1, 0}}, {{0, 1}, {1, 1}}), std::pair(true, false));
    EXPECT_EQ(between_copies({{0, 0}, {1, 0}}, {{1, 1}, {0, 1}}), std::pair(false, true));
    EXPECT_EQ(between_copies({{0, 0}, {1, 0}}, {{0, 1}, {0, 2}, {1, 1}}), std::pair(true, true));
}

TEST(Embedder, ACyclesPeriodIsItsTimeOverItsDelay) {
    const auto period = [](int delay, long copies) {
        const TestGraph graph(R"("count": {"udop": "Count", "count": 100}, "plus": {"udop": "Plus"},
                                 "a": {"udop": "Square"}, "show": {"udop": "Show"})",
                              {"count.out plus.in", "plus.out a.in", "a.out show.in",
                               R"(a.out plus.other "delay": )" + std::to_string(delay)});
        const Rows rows{{"count", "count"},
                        {"plus", "plus", 1, 2},
                        {"a", "square", copies, 4.0 / static_cast<double>(copies)},
                        {"show", "show"}};
        return plan_of(graph, test_cluster(1, 8), rows).period;
    };
    EXPECT_DOUBLE_EQ(period(1, 1), 6);
    EXPECT_DOUBLE_EQ(period(1, 4), 6);
    EXPECT_DOUBLE_EQ(period(2, 4), 3);
    EXPECT_DOUBLE_EQ(period(2, 1), 4);
    EXPECT_DOUBLE_EQ(period(6, 4), 2);
}

TEST(Embedder, ThePeriodCountsRatesAndLinks) {
    const TestGraph thinned(
        R"("count": {"udop": "Count", "count": 1000}, "every": {"udop": "Every", "params": {"n": 10}},
                               "show": {"udop": "Show"})",
        {"count.out every.in", "every.out show.in"});
    const Rows rows{{"count", "count", 1, 0.1}, {"show", "show", 1, 5}};
    EXPECT_DOUBLE_EQ(plan_of(thinned, test_cluster(1, 3), rows).period, 0.5);
    Cluster slow = test_cluster(3, 1);
    slow.network.bytes_per_second = 4;
    const Plan plan = plan_of(thinned, slow, rows);
    EXPECT_DOUBLE_EQ(plan.period, 2);
    EXPECT_EQ(plan_json(thinned.app, plan).at("stages").at("every").at("kernel").string(), "Every");
}

TEST(Embedder, LetsALinksEndsRunAheadOfEachOther) {
    const TestGraph graph(
        R"("ramp": {"udop": "Ramp", "count": 9}, "sum": {"udop": "Sum"}, "show": {"udop": "Show"})",
        {"ramp.out sum.in", "sum.out show.in"});
    const Program program =
        plan_of(graph, test_cluster(1, 3), {{"ramp", "ramp"}, {"sum", "sum"}, {"show", "show"}}).program;
    EXPECT_EQ(program.flow.links[0].capacity, graph.app.flow.links[0].capacity + 2);
    EXPECT_EQ(program.flow.links[1].capacity, graph.app.flow.links[1].capacity + 2);
    EXPECT_TRUE(program.stages[0].returns_status && program.stages[0].has_shape &&
                program.stages[0].writes_label);
    EXPECT_FALSE(program.stages[1].returns_status || program.stages[1].has_shape ||
                 program.stages[1].writes_label);
}

}  // namespace
}  // namespace udop
