#include <fmt/format.h>
#include <gtest/gtest.h>

#include "model/graph/graph_testing.hpp"

namespace udop {
namespace {

class Rates : public testing::Test, public GraphFolder {
protected:
    /// The links that hold more than one token.
    [[nodiscard]] std::string buffers() const {
        std::vector<std::string> large;
        for (const Link& link : flow().links)
            if (link.capacity != 1)
                large.push_back(describe(link) + " " +
                                (link.capacity == unbounded ? "unbounded" : std::to_string(link.capacity)));
        return fmt::format("{}", fmt::join(large, "; "));
    }
};

std::string window(const std::string& name, long size, long hop, const std::string& tail = "drop") {
    return fmt::format("{}: Window 'params': {{'size': {}, 'hop': {}, 'tail': '{}'}};", name, size, hop,
                       tail);
}

std::string rows(long extent) { return fmt::format("r: Rows 'params': {{'N': {}}}, 'count': 1e6;", extent); }

TEST_F(Rates, SizesBuffers) {
    const std::string around = "r.out w.in; r.out j.a; w.out j.b";
    const std::string collected = "c.out j.a; k.out j.b 'constant': true;";
    const std::tuple<GraphText, std::string, std::string> cases[] = {
        {{rows(4097) + window("w", 4096, 4096) + "p: Pass", "r.out w.in; w.out p.in 'delay': 9"}, "", ""},
        {{rows(1) + "p: Pass; j: Join", "r.out p.in; r.out j.a; p.out j.b"}, "", ""},
        {{rows(1) + "j: Join", "r.out j.a; r.out j.b 'delay': 5"}, "r.out j.b 6", ""},
        {{rows(1) + window("w", 100, 1) + "j: Join", around}, "r.out j.a 100", ""},
        {{rows(4097) + window("v", 4096, 4096) + window("w", 4097, 4097) + "j: Join",
          "r.out v.in; v.out w.in; r.out j.a; w.out j.b"},
         "r.out j.a 2",
         ""},
        {{rows(1) + window("w", 50, 50) + "j: Join", around + " 'constant': true"}, "r.out j.a 50", ""},
        {{rows(1) + "d: Deal; m: Merge", "r.out d.in; d.out0 m.in1; d.out1 m.in0"}, "d.out0 m.in1 2", ""},
        {{rows(1) + "other: Ragged; e: Every 'params': {'n': 3}; j: Join",
          "r.out e.in; e.out j.a; other.out j.b"},
         "",
         ""},
        {{"r: Ragged;" + window("w", 2, 2) + "p: Pass; j: Join",
          "r.out w.in; w.out j.a; r.out p.in; p.out j.b 'constant': true"},
         "",
         ""},
        // Gaps hold back a Window alone, or two alike.
        {{rows(1) + "s: Sieve;" + window("w", 2, 1) + "j: Join",
          "r.out s.in; s.out w.in; r.out j.a; w.out j.b"},
         "r.out j.a unbounded",
         ""},
        {{"c: Counter;" + window("v", 2, 2) + window("w", 6, 2) + "j: Join",
          "c.out v.in; c.out w.in; v.out j.a; w.out j.b"},
         "v.out j.a 3",
         ""},
        {{"r: Ragged;" + window("v", 2, 2) + window("w", 6, 2) + "j: Join",
          "r.out v.in; r.out w.in; v.out j.a; w.out j.b"},
         "v.out j.a 3",
         ""},
        // A Collect holds back everything, unless a Take ends its stream early.
        {{"r: Ragged 'count': 9; w: Collect; j: Join", around + " 'constant': true"},
         "r.out j.a unbounded",
         ""},
        {{"r: Ragged;" + window("w", 2, 2) + "k: Collect; j: Join",
          "r.out w.in; w.out k.in; r.out j.a; k.out j.b"},
         "r.out j.a unbounded",
         ""},
        {{rows(1) + "v: Collect; w: Collect; j: Join", "r.out v.in; r.out w.in; v.out j.a; w.out j.b"},
         "",
         ""},
        {{"c: Counter; t: Take 'params': {'n': 10}; k: Collect; p: Pass; j: Join;" + window("w", 1, 1),
          "c.out t.in; t.out k.in; k.out p.in; c.out w.in; w.out j.a; p.out j.b 'constant': true"},
         "w.out j.a 11",
         ""},
        {{rows(1) + "t: Take 'params': {'n': 10}; k: Collect; j: Join",
          "r.out t.in; t.out k.in; r.out j.a; k.out j.b 'constant': true"},
         "r.out j.a 11",
         ""},
        {{"s: Counter;" + window("c", 1, 1) + "k: Collect; j: Join", collected + "s.out c.in; c.out k.in"},
         "c.out j.a unbounded",
         "warning: the edge to j.a must hold its whole stream, since another input waits for a Collect "
         "[nothing bounds the memory for that; give the source a count, or put a Take before the Collect]"},
    };
    for (const auto& [graph, expected, warning] : cases) {
        ASSERT_TRUE(load(graph)) << graph.nodes << findings();
        EXPECT_EQ(buffers(), expected) << graph.nodes;
        EXPECT_EQ(findings(), warning) << graph.nodes;
    }
}

TEST_F(Rates, ExplainsWhatCannotRun) {
    const std::string every = "e: Every 'params': {'n': 3};";
    const std::pair<GraphText, std::string> cases[] = {
        {{"c: Counter; s: Square; p: Plus;" + every, "c.out s.in; s.out p.a; c.out e.in; e.out p.b"},
         "unequal rates at p: c -> e -> p.b brings 1 token for every 3 that c -> s -> p.a brings [change the "
         "rate on both paths alike, or make an edge \"constant\" to use its first token only]"},
        {{rows(4097) + window("w", 4096, 4096) + "j: Join", "r.out w.in; r.out j.a; w.out j.b"},
         "unequal rates at j: r -> w -> j.b brings 4097 tokens for every 4096 that r -> j.a brings [change "
         "the rate on both paths alike, or make an edge \"constant\" to use its first token only]"},
        {{"c: Counter; l: Square 'loop': {'count': 10, 'every': 4}; p: Plus",
          "c.out l.in; c.out p.a; l.out p.b"},
         "unequal rates at p: c -> l -> p.b brings 3 tokens for every 1 that c -> p.a brings [change the "
         "rate on both paths alike, or make an edge \"constant\" to use its first token only]"},
        {{"c: Counter; d: Counter; p: Plus; q: Plus;" + every,
          "c.out p.a; d.out p.b; c.out q.a; d.out e.in; e.out q.b"},
         "unequal rates at q: e -> q.b brings 1 token for every 3 that q can take [another join already ties "
         "the rates of the same sources]"},
        {{"c: Counter; p: Plus;" + every, "c.out p.a; p.out e.in; e.out p.b 'delay': 4"},
         "unequal rates in the cycle p -> e -> p.b: it brings back 1 token for every 3 that it takes [the "
         "rate changes on a cycle must cancel out]"},
        {{rows(1) + "k: Collect; j: Join", "r.out k.in; r.out j.a; k.out j.b"},
         "unequal rates at j: r -> k -> j.b brings 1 token in all, but r -> j.a brings a stream [make this "
         "edge \"constant\" to use its token for the whole stream]"},
        {{rows(1) + "j: Join;" + window("w", 4, 1), "r.out j.a; j.out w.in; w.out j.b 'delay': 3"},
         "the cycle j -> w -> j.b runs out of tokens: a delay of 3 is too little [a delay of 4 on this edge "
         "is enough]"},
        {{rows(4097) + "j: Join;" + window("v", 4096, 4096) + window("w", 4097, 4097),
          "r.out j.a; j.out v.in; v.out w.in; w.out j.b 'delay': 1"},
         "the cycle j -> v -> w -> j.b runs out of tokens: a delay of 1 is too little [a delay of 2 on this "
         "edge is enough]"},
        {{rows(1) + "j: Join 'params': {'M': 1}; k: Collect", "r.out j.a; j.out k.in; k.out j.b 'delay': 1"},
         "the cycle j -> k -> j.b waits for itself: k emits only once its input has ended [move the Collect "
         "out of the cycle]"},
    };
    for (const auto& [graph, expected] : cases) {
        EXPECT_FALSE(load(graph)) << graph.nodes;
        EXPECT_EQ(findings(), expected) << graph.nodes;
    }
}

TEST_F(Rates, AcceptsACycleThatRunsOnlyInBursts) {
    const auto cycle = [](int delay) {
        return GraphText{
            rows(2) + "j: Join;" + window("a", 3, 3) + window("b", 2, 2) + window("c", 3, 3) +
                window("d", 2, 2),
            fmt::format("r.out j.a; j.out a.in; a.out b.in; b.out c.in; c.out d.in; d.out j.b 'delay': {}",
                        delay)};
    };
    EXPECT_TRUE(load(cycle(3))) << findings();
    EXPECT_FALSE(load(cycle(2)));
}

TEST_F(Rates, EstimatesFiringsAndFixesTheRatesAtJoins) {
    ASSERT_TRUE(load({"r: Rows 'params': {'N': 8}, 'count': 10; d: Deal; m: Merge; k: Collect; last: Drop;" +
                          window("w", 2, 2) + "e: Every 'params': {'n': 4}; j: Join",
                      "r.out w.in; w.out d.in; d.out0 m.in0; d.out1 m.in1; m.out e.in; e.out j.a; r.out j.b; "
                      "j.out k.in; k.out last.in"}))
        << findings();
    EXPECT_EQ(std::pair(origin("m").rate, *origin("m").tokens), std::pair(4.0, 40L));
    EXPECT_EQ(std::pair(origin("j").rate, *origin("j").tokens), std::pair(1.0, 10L));
    EXPECT_EQ(std::pair(origin("last").rate, *origin("last").tokens), std::pair(0.1, 1L));
    EXPECT_EQ(setting("e.n").fixed_because, "it decides the buffers around e");
    EXPECT_EQ(setting("r.count").fixed_because, "");
}

TEST_F(Rates, CopesWithThousandsOfNodes) {
    GraphText graph{"n0: Counter;"};
    for (int i = 1; i < 3000; i++) {
        graph.nodes += fmt::format("n{}: Plus;", i);
        graph.edges += fmt::format("n{}.out n{}.a;", i - 1, i);
        graph.edges += i == 1 ? "n2999.out n1.b 'delay': 1;" : fmt::format("n{}.out n{}.b;", i / 2, i);
    }
    ASSERT_TRUE(load(graph)) << findings();
    EXPECT_EQ(buffers(), "n2999.out n1.b 2");
}

}  // namespace
}  // namespace udop
