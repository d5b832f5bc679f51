#include <gmock/gmock.h>

#include "pipeline/blueprint.hpp"

namespace udop::pipeline {
namespace {
using testing::ElementsAre;

struct Stated {
    std::vector<double> milliseconds;  ///< On each of two devices.
    double share = 1;
};

/// Plans a chain of kernels with stated times, and no driver.
struct Chain {
    explicit Chain(const std::vector<Stated>& kernels, double bytes_per_second = 1e12) {
        constexpr std::size_t bytes = 1'000'000;
        times.of_device.assign(2, {0, bytes_per_second});
        graph.add({"0", InputStream{[](void*, std::size_t) { return 0; }}});
        times.of_part.emplace_back();
        for (const Stated& kernel : kernels) {
            graph.add({std::to_string(graph.parts.size()), DeviceKernel{"f", 1}});
            times.of_part.push_back({0,
                                     {kernel.milliseconds[0] / 1e3, kernel.milliseconds[1] / 1e3},
                                     {kernel.share, kernel.share}});
        }
        graph.add({std::to_string(graph.parts.size()), OutputStream{[](const void*, std::size_t) {}}});
        times.of_part.emplace_back();
        wiring.of_part.resize(graph.parts.size());
        for (int part = 1; part < std::ssize(graph.parts); part++) {
            graph.connect(std::to_string(part - 1), std::to_string(part), bytes, 0);
            wiring.links.push_back({{part - 1, 0}, {part, 0}});
            wiring.of_part[part - 1].outputs = wiring.of_part[part].inputs = {bytes};
        }
        dependences = find_dependences(graph);
        mapping = map_to_devices(graph, dependences, wiring, times);
    }

    Graph graph;
    Wiring wiring;
    Times times;
    Dependences dependences;
    Mapping mapping;
};

TEST(Mapping, BalancesUnequalStages) {
    const Chain chain({{{6, 6}}, {{2, 2}}, {{2, 2}}, {{2, 2}}});
    EXPECT_NEAR(chain.mapping.period, 6e-3, 1e-9);
    const int other = 1 - chain.mapping.device_of_part[1];
    EXPECT_THAT(chain.mapping.device_of_part, ElementsAre(none, 1 - other, other, other, other, none));
}

TEST(Mapping, GivesEachKernelTheDeviceThatSuitsIt) {
    EXPECT_THAT(Chain({{{1, 9}}, {{9, 1}}, {{1, 9}}}).mapping.device_of_part,
                ElementsAre(none, 0, 1, 0, none));
}

TEST(Mapping, StaysOnOneDeviceWhereTransfersCostMore) {
    EXPECT_THAT(Chain({{{1, 3}}, {{3, 1}}, {{1, 3}}}, 1e8).mapping.device_of_part,
                ElementsAre(none, 0, 0, 0, none));
}

TEST(Mapping, KeepsANarrowKernelOffADeviceThatIsSlowForIt) {
    const Chain chain({{{1, 4}}, {{100, 4}, 0.001}, {{1, 1}}});
    EXPECT_EQ(chain.mapping.device_of_part[2], 1);
    EXPECT_NEAR(chain.mapping.period, 1e-3, 1e-5);
    EXPECT_EQ(cut_stages(chain.dependences, chain.wiring, chain.times, chain.mapping).at(2).copies,
              most_copies);
}

TEST(Stages, JoinShortNeighboursAndPutTransfersBetweenDevices) {
    const Chain chain({{{1, 99}}, {{1, 99}}, {{99, 10}}});
    const std::vector<StagePlan> stages =
        cut_stages(chain.dependences, chain.wiring, chain.times, chain.mapping);
    ASSERT_EQ(stages.size(), 4);
    EXPECT_THAT(stages[1].parts, ElementsAre(1, 2));
    std::vector<std::string> names;
    const Blueprint blueprint = draw_blueprint(chain.graph, chain.wiring, chain.times, chain.mapping, stages);
    for (const Node& node : blueprint.program.flow.nodes) names.push_back(node.name);
    EXPECT_THAT(names, ElementsAre("0", "0 to device 0", "1", "2", "2 to the host", "2 to device 1", "3",
                                   "3 to the host", "4"));
}

}  // namespace
}  // namespace udop::pipeline
