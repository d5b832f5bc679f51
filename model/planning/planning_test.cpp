#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/costs.hpp"
#include "model/planning/cycles.hpp"
#include "model/planning/patterns.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using Texts = std::vector<std::string>;

std::string describe(const Pattern& pattern) {
    return pattern.kernel->name +
           (pattern.is_split() ? to_string(pattern.parts) : fmt::format("*{}", pattern.workers));
}

/// The node's patterns, or the messages if there are any.
Texts patterns_of(const TestGraph& graph, const std::string& node, const Cluster& cluster,
                  const KernelObstacle& obstacle = {}) {
    Diagnostics diagnostics;
    const std::optional<Candidates> candidates = candidate_kernels(graph.app, cluster, obstacle, diagnostics);
    Texts texts = graph.folder.messages(diagnostics);
    if (!candidates) return texts;
    const auto patterns = list_patterns(graph.app, *candidates, cluster);
    for (const Pattern& pattern : patterns[graph.index_of(node)]) texts.push_back(describe(pattern));
    return texts;
}

TEST(Patterns, CutSlowAxesFirstAndGiveEachHostABox) {
    EXPECT_THAT(patterns_of(TestGraph::solver(128), "solve", test_cluster(1, 4)),
                ElementsAre("solve[1][1][1]", "solve[2][1][1]", "solve[4][1][1]"));
    EXPECT_THAT(patterns_of(TestGraph::solver(512, R"("parallel": 512)"), "solve", test_cluster(100, 8)),
                ElementsAre("solve[8][64][1]"));
}

TEST(Patterns, HonourRequireForEveryShare) {
    const Cluster cluster = test_cluster(8, 1, 1);
    EXPECT_THAT(patterns_of(TestGraph::solver(64, R"("parallel": 4)"), "solve", cluster),
                ElementsAre("solve[2][2][1]", "solve_gpu[2][2][1]"));
    EXPECT_THAT(patterns_of(TestGraph::solver(64, R"("parallel": [2, 1, 1])"), "solve", cluster),
                ElementsAre("solve[2][1][1]", "solve_gpu[2][1][1]"));
    EXPECT_THAT(patterns_of(TestGraph::solver(63, R"("parallel": [2, 1, 1])"), "solve", cluster),
                ElementsAre("solve[2][1][1]"));
}

TEST(Patterns, LetANeighbourMatchAPinnedWidth) {
    EXPECT_THAT(patterns_of(TestGraph::solver(60, R"("parallel": 3)"), "make", test_cluster(1, 4)),
                testing::Contains("make[3][1][1]"));
}

TEST(Patterns, CopyOnlyWhatIsPureAndHasTokensEnough) {
    const TestGraph graph(
        R"("count": {"udop": "Count", "count": 2}, "a": {"udop": "Square"}, "show": {"udop": "Show"})",
        {"count.out a.in", "a.out show.in"});
    EXPECT_THAT(patterns_of(graph, "a", test_cluster(1, 8)), ElementsAre("square*1", "square*2"));
    EXPECT_THAT(patterns_of(graph, "show", test_cluster(1, 8)), ElementsAre("show*1"));
}

TEST(Patterns, ExceedTheCoresWhereRequireLeavesNoChoice) {
    const TestGraph graph(R"("ramp": {"udop": "Ramp", "params": {"N": 450}}, "show": {"udop": "Show"},
                             "sum": {"udop": "Sum", "kernel": "sum_short"})",
                          {"ramp.out sum.in", "sum.out show.in"});
    EXPECT_THAT(patterns_of(graph, "sum", test_cluster(1, 2)), ElementsAre("sum_short[5]"));
}

TEST(Candidates, TakeARequireThatCannotBeCheckedOnlyAsALastResort) {
    const auto summing = [](const std::string& keys) {
        return TestGraph(
            R"("sum": {"udop": "Sum", )" + keys + R"(}, "ramp": {"udop": "Ramp"}, "show": {"udop": "Show"})",
            {"ramp.out sum.in", "sum.out show.in"});
    };
    EXPECT_THAT(patterns_of(summing(""), "sum", test_cluster(1, 2)), ElementsAre("sum[1]", "sum[2]"));
    EXPECT_THAT(
        patterns_of(summing(R"("kernel": "sum_short")"), "sum", test_cluster(1, 2)),
        ElementsAre("graph.json:2:1: warning: the REQUIRE N <= 100 of kernel 'sum_short' can be checked only "
                    "at run time, when the shapes of node 'sum' are fixed [a token that breaks it stops the "
                    "run; a kernel without it would take any]",
                    "sum_short[1]"));
}

TEST(Candidates, GiveTheReasonOnlyWhenNoKernelIsLeft) {
    const auto without = [](const std::string& name) {
        return [name](const Kernel& kernel) {
            return kernel.name == name ? std::optional<std::string>("its compiler is missing") : std::nullopt;
        };
    };
    EXPECT_THAT(patterns_of(TestGraph::solver(64), "solve", test_cluster(1, 1, 1), without("solve_gpu")),
                ElementsAre("solve[1][1][1]"));
    EXPECT_THAT(
        patterns_of(TestGraph::solver(64), "solve", test_cluster(1, 1), without("solve")),
        ElementsAre("graph.json:3:1: error: node 'solve' cannot run kernel 'solve': its compiler is missing; "
                    "nor 'solve_gpu': it needs a GPU, and the cluster has none [supply what is missing, or "
                    "add another kernel for Solve]"));
    EXPECT_THAT(
        patterns_of(TestGraph::solver(64, R"("kernel": "solve_gpu", "parallel": [4, 1, 1])"), "solve",
                    test_cluster(4, 1, 1)),
        ElementsAre(
            "graph.json:3:1: error: node 'solve' cannot run its pinned kernel 'solve_gpu': its REQUIRE "
            "I >= 32 && J >= 32 && K >= 64 does not hold for I = 64, J = 64, K = 128 cut into [4, 1, 1] "
            "[remove the node's 'kernel' key to let the plan choose]"));
    EXPECT_THAT(
        patterns_of(TestGraph::solver(64, R"("parallel": 1000000)"), "solve", test_cluster(1, 2)),
        ElementsAre(testing::HasSubstr("asks for 1000000 workers, but at most 4096 may share a core")));
}

/// The patterns of `solve`, or the messages. The rows start on line 2.
Texts read_costs(const std::string& rows, const std::string& keys = {}) {
    const TestGraph graph = TestGraph::solver(64, keys);
    const Cluster cluster = test_cluster(2, 2);
    const auto file = graph.folder.write("costs.json", "{\"costs\": [\n" + rows + R"(
        {"node": "make", "kernel": "make", "parallel": 1, "seconds": 1},
        {"node": "show", "kernel": "show", "parallel": 1, "seconds": 1}]})");
    Diagnostics diagnostics;
    const auto costs = load_costs(file, graph.app, *candidate_kernels(graph.app, cluster, {}, diagnostics),
                                  cluster, diagnostics);
    Texts texts = graph.folder.messages(diagnostics);
    if (costs)
        for (const Cost& cost : (*costs)[graph.index_of("solve")]) texts.push_back(describe(cost.pattern));
    return texts;
}

TEST(CostsFile, KeepsTheRowsThatFit) {
    const std::string rows = R"({"node": "solve", "kernel": "solve", "parallel": 2, "seconds": 1},
        {"node": "solve", "kernel": "solve", "parallel": [1, 2, 2], "seconds": 1},
        {"node": "solve", "kernel": "solve", "parallel": 8, "seconds": 1},
        {"node": "solve", "kernel": "solve_gpu", "parallel": 1, "seconds": 1},)";
    EXPECT_THAT(read_costs(rows), ElementsAre("solve[2][1][1]", "solve[1][2][2]"));
    EXPECT_THAT(read_costs(rows, R"("parallel": [1, 2, 1])"), ElementsAre("solve[1][2][1]"));
    EXPECT_THAT(read_costs(rows, R"("parallel": 8)"), ElementsAre("solve[2][4][1]"));
    EXPECT_THAT(
        read_costs(rows, R"("parallel": 3)"),
        ElementsAre(
            "costs.json:1:11: error: none of the costs of node 'solve' fits its 'kernel', its "
            "'parallel', its kernels' REQUIRE and the cluster [add a row such as {\"node\": \"solve\", "
            "\"kernel\": \"solve\", \"parallel\": 3, \"seconds\": 0.01}]"));
    EXPECT_THAT(read_costs(""), ElementsAre(testing::HasSubstr("node 'solve' has no cost")));
}

TEST(CostsFile, ReportsEveryBadRow) {
    EXPECT_THAT(
        read_costs(R"({"node": "slove", "kernel": "solve", "parallel": 1, "seconds": 1},
{"node": "solve", "kernel": "solve_gpv", "parallel": [2, 2], "seconds": -1},
{"node": "solve", "kernel": "solve", "parallel": 1, "seconds": 1},
{"node": "solve", "kernel": "solve", "parallel": 1, "seconds": 2},)"),
        ElementsAre(
            "costs.json:2:10: error: the graph has no node 'slove' [did you mean 'solve'?]",
            "costs.json:3:73: error: 'seconds' must be a finite number that is not negative",
            "costs.json:3:29: error: Solve has no kernel 'solve_gpv' [did you mean 'solve_gpu'?]",
            "costs.json:3:54: error: node 'solve' has 3 SPLIT dimensions, but 'parallel' lists 2 [give "
            "the parts of each SPLIT dimension, or a number of workers]",
            "costs.json:5:1: error: this pattern of node 'solve' already has a cost [remove one of the "
            "two rows]"));
}

TEST(Cycles, TheSlowestIsFoundByItsRatio) {
    EXPECT_EQ(slowest_cycle(3, {{0, 1, 5, 0}, {1, 2, 5, 0}, {0, 2, 5, 1}}).period, 0);
    EXPECT_EQ(slowest_cycle(1, {{0, 0, 6, 2}}).period, 3);
    // The longer cycle has the more time, 12, but four tokens to spread it over.
    EXPECT_EQ(slowest_cycle(3, {{0, 1, 2, 0}, {1, 2, 3, 0}, {2, 0, 7, 4}, {1, 0, 3, 1}}).period, 5);
    EXPECT_EQ(slowest_cycle(3, {{0, 1, 2, 0}, {1, 2, 3, 0}, {2, 0, 7, 2}, {1, 0, 3, 1}}).period, 6);
    EXPECT_THAT(slowest_cycle(3, {{0, 1, 2, 0}, {1, 2, 3, 0}, {2, 0, 7, 4}, {1, 0, 3, 1}}).arcs,
                testing::UnorderedElementsAre(0, 3));
}

}  // namespace
}  // namespace udop
