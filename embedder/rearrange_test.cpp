#include "embedder/rearrange.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <ctime>
#include <random>
#include <set>

#include "embedder/embedder.hpp"
#include "embedder/flows.hpp"
#include "embedder/switch_tree.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using Rows = std::vector<CostRow>;
using Workers = std::vector<Worker>;

/// Leaves under one root, each with the hosts that `leaf_of_host` gives it.
Cluster with_leaves(Cluster cluster, const std::vector<int>& leaf_of_host,
                    std::optional<double> uplink = {}) {
    cluster.network.switches.assign(std::ranges::max(leaf_of_host) + 2, {"leaf", 0, uplink});
    cluster.network.switches.front() = {"root"};
    for (const int leaf : leaf_of_host) cluster.network.switch_of_host.push_back(leaf + 1);
    return cluster;
}

std::vector<int> scrambled_leaves(int hosts, int per_leaf, unsigned seed) {
    std::vector<int> leaves(hosts);
    for (int host = 0; host < hosts; host++) leaves[host] = host / per_leaf;
    std::ranges::shuffle(leaves, std::mt19937(seed));
    return leaves;
}

Schedule schedule_of(const TestGraph& graph, const Cluster& cluster, const Rows& rows,
                     std::vector<Workers> workers = {}) {
    Schedule schedule{.workers = std::move(workers)};
    for (const std::vector<Cost>& costs : graph.costs(cluster, rows))
        schedule.choices.push_back(costs.front());
    return schedule;
}

Workers one_on_each(int hosts) {
    Workers workers;
    for (int host = 0; host < hosts; host++) workers.push_back({host, 0});
    return workers;
}

double bytes_upwards(const Problem& problem, const Schedule& schedule) {
    double bytes = 0;
    for (const UplinkLoad& load :
         uplink_loads(problem.hardware.network, flows_between_hosts(problem, lay_out(schedule))))
        bytes += load.up;
    return bytes;
}

Rows solver_rows(long width) {
    return {{"make", "make", width, 0.5}, {"solve", "solve", width, 2}, {"show", "show", 1, 0.25}};
}

TEST(Switches, TheLargestComesFirstAndKeepsItsHostsTogether) {
    const Cluster cluster = with_leaves(test_cluster(7, 1), {0, 1, 2, 1, 0, 1, 2});
    EXPECT_THAT(hosts_by_switch(Hardware(cluster)), ElementsAre(1, 3, 5, 0, 4, 2, 6));
}

TEST(Flows, AreTheHalosBetweenNeighboursAndAgreeWithThePlanningModel) {
    const TestGraph graph = TestGraph::solver(64, R"("parallel": [2, 2, 1])");
    const Cluster cluster = test_cluster(4, 1);
    const Problem problem(graph.app, cluster);
    const Schedule schedule =
        schedule_of(graph, cluster, solver_rows(4), {one_on_each(4), one_on_each(4), {{0, 0}}});
    const std::vector<NodeLayout> layouts = lay_out(schedule);
    for (int link = 0; link < std::ssize(problem.links); link++) {
        std::vector<double> received(4);
        for (const Flow& flow : flows_between_hosts(problem, layouts, link)) received[flow.to] += flow.bytes;
        const double bytes = problem.links[link].bytes * problem.links[link].rate;
        for (const NodeSite& site : layouts[problem.flow.links[link].to.node].sites)
            EXPECT_NEAR(received[site.host],
                        bytes * supply_of(problem, layouts, link, site, Halos::counted).from_other_hosts(),
                        1e-3);
        if (problem.flow.links[link].carry) {
            EXPECT_NEAR(received[0], problem.links[link].rate * (33 * 33 - 32 * 32) * 128 * 4, 1e-3);
        }
    }
}

TEST(Rearrange, CutsTheTrafficOverUplinksWhenHostsAreScrambled) {
    const TestGraph graph = TestGraph::solver(256, R"("parallel": [32, 1, 1])");
    for (unsigned seed = 0; seed < 5; seed++) {
        const Cluster cluster = with_leaves(test_cluster(64, 1), scrambled_leaves(64, 8, seed));
        const Problem problem(graph.app, cluster);
        Schedule schedule =
            schedule_of(graph, cluster, solver_rows(32), {one_on_each(32), one_on_each(32), {{0, 0}}});
        schedule.choices[0].pattern.parts = {32, 1, 1};
        const double face = 256 * 512 * 4 * 101;
        EXPECT_GT(bytes_upwards(problem, schedule), 2 * 20 * face);
        EXPECT_NEAR(bytes_upwards(problem, arrange_workers(problem, schedule)), 2 * 3 * face, face / 10);
    }
}

TEST(Rearrange, GreedysWorkersStayUnderOneSwitchIfTheyFit) {
    const TestGraph graph = TestGraph::chain({"a"});
    const Cluster cluster = with_leaves(test_cluster(6, 1), {0, 1, 0, 1, 2, 1});
    const Plan plan =
        embed(graph.app, schedule_of(graph, cluster, {{"count", "count"}, {"a", "square"}, {"show", "show"}}),
              cluster);
    EXPECT_THAT(plan.cluster_hosts, ElementsAre(1, 3, 5));
}

TEST(Rearrange, AHostOfAnotherKindIsFoundUnderTheSameSwitch) {
    const TestGraph graph = TestGraph::chain({"a"});
    const Cluster cluster = with_leaves({.groups = {test_hosts(3, 2), test_hosts(2, 1, 1)}}, {0, 0, 1, 1, 2});
    const Rows rows{{"count", "count"}, {"a", "square_gpu"}, {"show", "show"}};
    const Plan plan =
        embed(graph.app, schedule_of(graph, cluster, rows, {{{0, 0}}, {{4, 0, 0}}, {{0, 1}}}), cluster);
    EXPECT_THAT(plan.cluster_hosts, ElementsAre(2, 3));
}

TEST(Rearrange, ASlowUplinkIsPartOfThePeriod) {
    const TestGraph graph = TestGraph::chain({});
    const Cluster cluster = with_leaves(test_cluster(2, 1), {0, 1}, 2);
    EXPECT_DOUBLE_EQ(
        embed(graph.app, schedule_of(graph, cluster, {{"count", "count", 1, 1}, {"show", "show"}}), cluster)
            .period,
        4);
}

TEST(Rearrange, PutsSharesBesideTheirMakersWithACoreEach) {
    Cluster cluster{.groups = {test_hosts(2, 2), test_hosts(1, 1)}};
    cluster.network.bytes_per_second = 1e11;
    const Rows rows{{"make", "make", 2, 0.5}, {"solve", "solve", 2, 2}, {"show", "show", 1, 0.25}};
    const TestGraph once(
        R"("make": {"udop": "Make", "params": {"I": 64, "J": 64, "K": 128}}, "solve": {"udop": "Solve"},
                            "show": {"udop": "Show"})",
        {"make.out solve.in", "solve.total show.in"});
    cluster.network.latency_seconds = 0;
    const Schedule placed = arrange_workers(Problem(once.app, cluster), schedule_of(once, cluster, rows));
    std::set<Worker> cores;
    for (const Workers& workers : placed.workers) cores.insert(workers.begin(), workers.end());
    EXPECT_EQ(cores.size(), 5);
    for (const int share : {0, 1}) EXPECT_EQ(placed.workers[0][share].host, placed.workers[1][share].host);
}

TEST(Rearrange, NoWorkerGoesWhereItsKernelCannotRun) {
    const TestGraph graph = TestGraph::chain({"a"});
    const Cluster cluster{.groups = {test_hosts(1, 2), test_hosts(1, 4)}};
    Schedule schedule =
        schedule_of(graph, cluster, {{"count", "count"}, {"a", "square", 2, 1}, {"show", "show"}});
    schedule.choices[1].group_seconds = {1, INFINITY};
    const Problem problem(graph.app, cluster);
    EXPECT_THAT(arrange_workers(problem, schedule).workers[1], ElementsAre(Worker{0, 0}, Worker{0, 1}));
    schedule.choices[1].pattern.workers = 3;
    EXPECT_EQ(refusal_of([&] { arrange_workers(problem, schedule); }),
              "the hosts that can run node 'a' have too few free cores for it");
}

TEST(Rearrange, OnlyAHybridsGpuWorkersGetGpus) {
    const TestGraph graph = TestGraph::solver(64);
    const Cluster cluster = test_cluster(1, 8, 1);
    Schedule schedule =
        schedule_of(graph, cluster, {{"make", "make"}, {"solve", "solve_gpu", 1, 1}, {"show", "show"}});
    Pattern& pattern = schedule.choices[1].pattern;
    pattern = {
        pattern.kernel, 3, {3, 1, 1}, Hybrid{graph.app.origins[1].kernels.front(), 2, {0, 48, 56, 64}}};
    EXPECT_THAT(arrange_workers(Problem(graph.app, cluster), schedule).workers[1],
                ElementsAre(Worker{0, 1, 0}, Worker{0, 2}, Worker{0, 3}));
}

/// It records the time, which `--gtest_output=json` shows, and asserts only the traffic.
TEST(Rearrange, HandlesAThousandNodesOnTenThousandHosts) {
    std::vector<std::string> names;
    Rows rows{{"count", "count"}, {"show", "show"}};
    for (int index = 0; index < 1000; index++) {
        names.push_back(fmt::format("n{}", index));
        rows.push_back({names.back(), "square", 16, 1});
    }
    const TestGraph chain = TestGraph::chain(names);
    const TestGraph solver = TestGraph::solver(4096);
    const Cluster cluster = with_leaves(test_cluster(10'000, 8), scrambled_leaves(10'000, 40, 1), 5e9);
    Cluster flat = cluster;
    flat.network = {};
    for (const auto& [graph, its_rows] : {std::pair(&chain, rows), std::pair(&solver, solver_rows(32'768))}) {
        const Problem problem(graph->app, cluster);
        const Schedule schedule = schedule_of(*graph, cluster, its_rows);
        const std::clock_t start = std::clock();
        const Schedule placed = arrange_workers(problem, schedule);
        RecordProperty(fmt::format("milliseconds_for_{}_nodes", its_rows.size()),
                       static_cast<int>((std::clock() - start) * 1000 / CLOCKS_PER_SEC));
        EXPECT_LT(bytes_upwards(problem, placed),
                  0.8 * bytes_upwards(problem, arrange_workers(Problem(graph->app, flat), schedule)));
    }
}

}  // namespace
}  // namespace udop
