#include "base/fusion.hpp"

#include <gmock/gmock.h>

#include "base/pass.hpp"

namespace udop {
namespace {
using testing::HasSubstr;
using testing::Optional;

/// A source, and then stencils on its line of points with these halos.
Dataflow stencils(const std::vector<long>& halos, Boundary boundary = Boundary::closed) {
    const Port line{.name = "line", .axes = {{.split_axis = 0}}};
    Node node{.name = "source", .outputs = {line}, .dimensions = {{"N", 100}}, .split = {0}};
    Dataflow flow{.nodes = {node}};
    node.inputs = {line};
    for (const long halo : halos) {
        const int index = static_cast<int>(flow.nodes.size());
        node.name = "stencil" + std::to_string(index);
        node.inputs[0].axes[0] = {.split_axis = 0, .halo = halo, .boundary = boundary};
        flow.nodes.push_back(node);
        flow.links.push_back({.from = {index - 1, 0}, .to = {index, 0}});
    }
    return flow;
}

/// Makes all the stencils the body of a loop.
Dataflow looping(Dataflow flow) {
    const int end = static_cast<int>(flow.nodes.size());
    flow.loops.push_back({.first_node = 1, .end_node = end});
    for (int node = 1; node < end; node++) flow.nodes[node].loop = 0;
    for (Link& link : flow.links) link.loop = link.from.node == 0 ? none : 0;
    Link& carry = flow.links.emplace_back(Link{.from = {end - 1, 0}, .to = {1, 0}});
    carry.loop = 0;
    carry.carry = true;
    return flow;
}

TEST(Pass, EachLevelsMarginIsTheHalosOfThoseAfterIt) {
    std::vector<long> margins;
    for (const Level& level : unroll(looping(stencils({1, 3})), 1, 3, 2).levels)
        margins.push_back(level.margin[0]);
    EXPECT_THAT(margins, testing::ElementsAre(7, 4, 3, 0));
}

TEST(Pass, MarginsGoRoundAnEdgeThatALaterLevelReadsPeriodically) {
    Dataflow flow = stencils({0, 2});
    flow.nodes[2].inputs[0].axes[0].boundary = Boundary::periodic;
    deepen_halos(flow, 1, 3, 1);
    EXPECT_EQ(flow.nodes[1].inputs[0].axes[0].margin, 2);
    EXPECT_EQ(flow.nodes[1].inputs[0].axes[0].boundary, Boundary::periodic);
}

TEST(FusionRules, NameWhatStandsInTheWay) {
    Dataflow flow = stencils({1, 1}, Boundary::periodic);
    EXPECT_EQ(fusion_obstacle(flow, 1, 3), std::nullopt);
    EXPECT_THAT(fusion_obstacle(flow, 0, 3), Optional(HasSubstr("'source' is a source")));
    flow.nodes[1].inputs[0].axes[0].boundary = Boundary::mirror;
    EXPECT_THAT(fusion_obstacle(flow, 1, 3), Optional(HasSubstr("'stencil1.line' is not periodic")));
    flow.links[1].delay = 1;
    EXPECT_THAT(fusion_obstacle(flow, 1, 3), Optional(HasSubstr("'stencil2.line' has a delayed")));
}

TEST(FusionRules, OnlyANodeThatLoopsAloneMakesSeveralSteps) {
    EXPECT_EQ(usable_steps(looping(stencils({1})), 1, 4), 4);
    EXPECT_EQ(usable_steps(looping(stencils({1, 1})), 1, 4), 1);
    EXPECT_EQ(usable_steps(stencils({1}), 1, 4), 1);
}

}  // namespace
}  // namespace udop
