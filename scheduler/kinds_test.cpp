#include <gmock/gmock.h>

#include "scheduler/auto.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/scheduled_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

Cluster old_and_new() {
    Cluster cluster{.groups = {test_hosts(2, 4), test_hosts(2, 4)}};
    cluster.groups[0].kind = "old";
    cluster.groups[1].kind = "new";
    return cluster;
}

TEST(Kinds, ASplitTakesSlowHostsOnlyWhereThatBeatsTheirPace) {
    const TestGraph graph = TestGraph::solver(128);
    const auto hosts = [&](double slowness) {
        Rows rows = solver_rows({1, 4, 8, 16});
        for (const long width : {1, 4, 8, 16})
            rows.push_back({"solve", "solve", width, slowness * 10 / static_cast<double>(width), "old"});
        return Scheduled(schedule_auto, graph, old_and_new(), rows).hosts("solve");
    };
    EXPECT_THAT(hosts(1.2), SizeIs(4));
    EXPECT_THAT(hosts(3), ElementsAre(2, 3));
}

TEST(Kinds, AKernelRunsOnlyWhereItsFeaturesAre) {
    const TestGraph graph = TestGraph::chain({"a"}, "Log");
    Rows rows = chain_ends();
    rows.insert(rows.end(), {{"a", "log_it", 1, 2}, {"a", "log_wide", 1, 1}});
    Cluster cluster = old_and_new();
    cluster.groups[0].features = std::vector<std::string>{"avx2", "sse4_2"};
    cluster.groups[1].features = std::vector<std::string>{"avx2", "sse4_2", "avx512f"};
    for (Scheduled::Scheduler* scheduler : {schedule_auto, schedule_greedy}) {
        const Scheduled result(*scheduler, graph, cluster, rows);
        EXPECT_EQ(result.pattern("a").kernel->name, "log_wide");
        EXPECT_GE(result.workers("a").front().host, 2);
    }
    cluster.groups[1].features->pop_back();
    EXPECT_EQ(Scheduled(schedule_auto, graph, cluster, rows).pattern("a").kernel->name, "log_it");
}

TEST(Kinds, GreedyFallsBackOnAKernelThatRunsAnywhere) {
    const TestGraph graph = TestGraph::chain({"a", "b"}, "Log");
    Rows rows = chain_ends();
    for (const char* node : {"a", "b"})
        rows.insert(rows.end(), {{node, "log_it", 1, 2}, {node, "log_wide", 1, 1, "new"}});
    Cluster cluster = old_and_new();
    cluster.groups[1].names.resize(1);
    cluster.groups[1].cores = 1;
    EXPECT_EQ(Scheduled(schedule_greedy, graph, cluster, rows).pattern("b").kernel->name, "log_it");
}

TEST(Length, OneTokenWantsLatencyAndManyWantThePeriod) {
    const auto width = [](const std::string& count) {
        const TestGraph graph(
            R"("source": {"udop": "Emit", "params": {"M": 4096}, "count": )" + count +
                R"(}, "a": {"udop": "Blur"}, "b": {"udop": "Blur"}, "sink": {"udop": "Drain"})",
            {"source.out a.in", "a.out b.in", "b.out sink.in"});
        const Rows rows{{"source", "emit"},    {"sink", "drain"},   {"a", "blur", 1, 1},
                        {"a", "blur", 2, 0.7}, {"b", "blur", 1, 1}, {"b", "blur", 2, 0.7}};
        return Scheduled(schedule_auto, graph, test_cluster(1, 2), rows).pattern("a").workers;
    };
    EXPECT_EQ(width("1"), 2);
    EXPECT_EQ(width("1000"), 1);
}

TEST(Length, OfEqualPlansTheOneOnFewestHostsWins) {
    const TestGraph graph = TestGraph::chain({"a", "b", "c", "d"}, "Log");
    Rows rows = chain_ends();
    for (const auto& [node, seconds] : {std::pair{"a", 10}, {"b", 3}, {"c", 3}, {"d", 3}})
        rows.push_back({node, "log_it", 1, 1.0 * seconds});
    const Scheduled result(schedule_auto, graph, test_cluster(6, 1), rows);
    std::set<int> hosts;
    for (const std::vector<Worker>& workers : result.schedule.workers) hosts.insert(workers.front().host);
    EXPECT_THAT(hosts, SizeIs(2));
}

}  // namespace
}  // namespace udop
