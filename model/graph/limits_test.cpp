#include "model/graph/limits.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "model/graph/graph_testing.hpp"

namespace udop {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The pattern for each number from 0, which stands in it as {0}.
std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int n = 0; n < count; n++) text += fmt::format(fmt::runtime(pattern), n);
    return text;
}

class GraphLimits : public testing::Test, public GraphFolder {
protected:
    /// Each file from 1.json on holds these nodes, in which {0}.json is the file before it.
    void write_levels(int levels, std::string_view nodes, const GraphText& innermost) {
        write_graph("0.json", innermost);
        for (int level = 0; level < levels; level++)
            write_graph(fmt::format("{}.json", level + 1), {fmt::format(fmt::runtime(nodes), level)});
    }
};

TEST_F(GraphLimits, RefuseSubgraphsThatMultiply) {
    const std::vector<std::pair<GraphText, std::string>> cases{
        {{repeated(500, "n{0}: One;")}, "100000 nodes"},
        {{"a: One", repeated(2000, "a.out a.in;")}, "1000000 edges"}};
    for (const auto& [innermost, limit] : cases) {
        write_levels(40, "a: {0}.json; b: {0}.json", innermost);
        load({"top: 40.json"});
        EXPECT_EQ(findings(), "a graph may have " + limit +
                                  " at most [those of a subgraph count each time that it is used]");
    }
}

TEST_F(GraphLimits, AllowNestingUpToTheLimitAndKeepItsEstimatesFinite) {
    write_levels(max_nesting, "a: {0}.json 'loop': {{'count': 9223372036854775807}}", {"a: One"});
    ASSERT_TRUE(load({"a: 63.json"})) << findings();
    EXPECT_TRUE(std::isfinite(origin(flow().nodes.front().name).iterations));
    load({"a: 64.json"});
    EXPECT_EQ(findings(), "subgraphs may nest 64 deep at most");
}

TEST_F(GraphLimits, NameTheLimitThatAValueBreaks) {
    const std::vector<std::pair<GraphText, std::string>> cases{
        {{"r: Rows 'params': {'N': 'pow(2, 53) + 1'}"}, "has more than the 64 PiB that an array may have"},
        {{"a: One; s: Show", "a.out s.in 'delay': 1000000001"}, "it may be 1000000000 at most"},
        {{"p: Plane 'params': {'H': 1, 'W': 1}, 'parallel': [4294967296, 4294967296]"},
         "a node may have 16777216 workers at most"},
        {{repeated(3, "p{0}: Plane 'params': {{'H': 1, 'W': 1}}, 'parallel': 8388608;")},
         "a graph's nodes may ask for 16777216 workers in all"},
        {{"d: Deal 'params': {'ways': 10001}"}, "'ways' may be 10000 at most"}};
    for (const auto& [graph, expected] : cases) {
        EXPECT_FALSE(load(graph));
        EXPECT_THAT(findings(), HasSubstr(expected));
    }
    EXPECT_TRUE(load({"r: Rows 'params': {'N': 'pow(2, 53)'}"})) << findings();
}

TEST_F(GraphLimits, RefuseToTileAHugeLoopThroughTime) {
    write_graph("body.json", {repeated(257, "s{0}: Smooth;"), "",
                              "'inputs': {'u': [" + repeated(257, "'s{0}.u',") + "]}"});
    load({"p: Plane 'params': {'H': 8, 'W': 8}; b: body.json 'loop': {'count': 4}, 'tiling': {'depth': 2}",
          "p.out b.u"});
    EXPECT_THAT(findings(), HasSubstr("since the loop of 'b' has more than 256 nodes"));
}

TEST_F(GraphLimits, GiveSpellingHintsToTheFirstFindingsOnly) {
    load({"a: One; show: Show", repeated(101, "a.out shw.in;")});
    ASSERT_EQ(diagnostics().all().size(), 101);
    EXPECT_THAT(diagnostics().all()[99].hint, StartsWith("did you mean 'show'"));
    EXPECT_EQ(diagnostics().all()[100].hint, "");
}

TEST_F(GraphLimits, PassDefaultExtentsAlongEachOfManyBranches) {
    ASSERT_TRUE(load({"r: Ragged;" + repeated(50, "s{0}: Sized; p{0}: Pass;"),
                      repeated(50, "r.out s{0}.in; s{0}.out p{0}.in;")}))
        << findings();
    EXPECT_EQ(output_of("p0"), "int64[16]");
    EXPECT_EQ(output_of("p49"), "int64[16]");
}

}  // namespace
}  // namespace udop
