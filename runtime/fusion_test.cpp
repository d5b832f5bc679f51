#include "base/fusion.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <mutex>
#include <random>
#include <set>

#include "runtime/rig_testing.hpp"

namespace udop {
namespace {

constexpr long modulus = 1000003;

Box box_of(const udop_call* call, int rank) {
    return {Point(std::span(call->begin, rank)), Point(std::span(call->end, rank))};
}

/// Depends on every point that it may read, each in its own way, and on where and when it is.
long mix(const Node& node, const udop_call* call, const Point& at, int output) {
    long value = output + 3 * call->iteration + 5 * call->firing;
    for (const long coordinate : at) value = 31 * value + coordinate;
    for (std::size_t input = 0; input < node.inputs.size(); input++) {
        Box near{at, at};
        for (int axis = 0; axis < at.rank(); axis++) {
            const Axis& declared = node.inputs[input].axes[axis];
            near.begin[axis] -= declared.halo;
            near.end[axis] += declared.halo + 1;
            if (declared.boundary != Boundary::closed) continue;
            near.begin[axis] = std::max(near.begin[axis], 0L);
            near.end[axis] = std::min(near.end[axis], call->inputs[input].extent[axis]);
        }
        for_each_point(near, [&](const Point& from) {
            value = (3 * value + element(call->inputs[input], from)) % modulus;
        });
    }
    return value;
}

/// Adds a node whose last output sums the others' computed points.
int add_mixer(Rig& rig, Node node) {
    node.outputs.push_back(port_of("sum"));
    node.outputs.back().reduction = Reduction::sum;
    return rig.add(node, [node](udop_call* call) {
        const int arrays = static_cast<int>(node.outputs.size()) - 1;
        for_each_point(box_of(call, static_cast<int>(node.split.size())), [&](const Point& at) {
            for (int output = 0; output < arrays; output++)
                element(call->outputs[arrays]) += element(call->outputs[output], at) =
                    mix(node, call, at, output);
        });
        return 0;
    });
}

/// Up to three SPLIT nodes on one grid, with random halos, modes and edges, in a stream or as a loop's body.
class RandomBody {
public:
    RandomBody(unsigned seed, bool loops, const Point& grid = {}) : random_(seed) {
        const int rank = grid.rank() > 0 ? grid.rank() : 1 + below(3);
        for (int axis = 0; axis < rank; axis++) {
            names_.emplace_back(1, static_cast<char>('A' + axis));
            blank_.dimensions.push_back(
                {names_.back(), grid.rank() > 0 ? grid[axis] : 1 + below(rank == 1 ? 60 : 28 / rank)});
            blank_.split.push_back(axis);
            modes_.push_back(static_cast<Boundary>(below(5)));
        }
        Node source = blank_;
        source.outputs = {array(), array()};
        source.count = rig.setting(2L);
        add_mixer(rig, source);
        if (below(2) == 0)
            for (Dimension& dimension : blank_.dimensions) dimension.extent.reset();

        end = first + (loops ? 1 + below(3) : 2 + below(2));
        for (int node = first; node < end; node++) add_mixer(rig, random_node(node));
        if (loops) loop = rig.loop(first, end, 1 + below(9));
        if (loops && below(4) == 0) rig.program.flow.loops[loop].every = rig.setting(2L + below(3));
        for (int node = first; node < end; node++) connect_inputs(node);
        for (PortRef output{first, 0}; output.node < end; output.node++)
            for (output.port = 0; output.port < std::ssize(rig.node(output.node).outputs); output.port++)
                if (output.node == end - 1 || below(3) == 0) records_.push_back(&rig.record(output));
    }

    std::vector<std::vector<Numbers>> run() {
        const Outcome outcome = rig.run();
        EXPECT_EQ(outcome.failure, "");
        if (outcome.failure.empty()) iterations = outcome.timings.stages[first].iterations;
        std::vector<std::vector<Numbers>> results;
        results.reserve(records_.size());
        for (const std::vector<Numbers>* record : records_) results.push_back(*record);
        return results;
    }

    void fuse(long depth) {
        rig.scatter(random_(), 1 + below(3));
        Stage model = rig.program.stages[first];
        const bool one_host = below(3) == 0;
        for (Worker& worker : model.workers) worker = {one_host ? 0 : worker.host, worker.core};
        std::ranges::sort(model.workers, {}, &Worker::host);
        std::fill(rig.program.stages.begin() + first, rig.program.stages.begin() + end, model);
        Point tile;
        while (tile.rank() < model.parts.rank()) tile.push_back(below(7));
        rig.program.fusions = {{first, end, {depth, tile}}};
    }

    int below(int limit) { return static_cast<int>(random_() % limit); }

    Rig rig;
    int first = 1;
    int end = 0;
    int loop = none;
    long iterations = 0;  // Of the last run.

private:
    [[nodiscard]] Port array() const { return port_of("array", names_, names_); }

    Node random_node(int index) {
        Node node = blank_;
        node.name = "mixer" + std::to_string(index);
        node.inputs.assign(1 + below(2), array());
        node.outputs.assign(1 + below(2), array());
        for (Port& input : node.inputs) {
            for (Axis& axis : input.axes) {
                axis.halo = below(names_.size() == 3 ? 2 : 3);
                axis.boundary = below(6) == 0 ? static_cast<Boundary>(below(5)) : modes_[axis.split_axis];
            }
        }
        if (below(3) == 0)
            for (Port& output : node.outputs) output.border = 0;
        return node;
    }

    PortRef array_among(int from, int to) {
        const int node = from + below(to - from);
        return {node, below(static_cast<int>(rig.node(node).outputs.size()) - 1)};
    }

    void connect_inputs(int node) {
        for (PortRef input{node, 0}; input.port < std::ssize(rig.node(node).inputs); input.port++) {
            if (node > first && (input.port == 0 || below(2) == 0)) {
                rig.connect(array_among(first, node), input, loop);
                continue;
            }
            rig.connect(array_among(0, 1), input);
            if (loop != none && (input.port == 0 || below(2) == 0))
                rig.carry(loop, array_among(first, end), input);
        }
    }

    std::mt19937 random_;
    std::vector<std::string> names_;
    std::vector<Boundary> modes_;
    Node blank_{.name = "source"};
    std::vector<const std::vector<Numbers>*> records_;
};

void expect_fusions_keep_every_bit(bool loops, bool through_time) {
    constexpr unsigned seeds = 60;
    unsigned fused = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        RandomBody body(seed, loops);
        const Dataflow& flow = body.rig.program.flow;
        if (through_time ? time_tiling_obstacle(flow, body.loop)
                         : fusion_obstacle(flow, body.first, body.end))
            continue;
        fused++;
        const auto expected = body.run();
        for (int plan = 0; plan < 2; plan++) {
            body.fuse(through_time ? 2 + body.below(4) : 1);
            ASSERT_EQ(body.run(), expected) << "seed " << seed << ", plan " << plan;
        }
    }
    EXPECT_GT(fused, seeds / 2);
}

TEST(Fusion, AStreamKeepsEveryBit) { expect_fusions_keep_every_bit(false, false); }
TEST(Fusion, ALoopsBodyKeepsEveryBit) { expect_fusions_keep_every_bit(true, false); }
TEST(Fusion, TilingThroughTimeKeepsEveryBit) { expect_fusions_keep_every_bit(true, true); }

/// One stencil on a square, which loops 12 times and shows its calls to `watch`.
struct WatchedLoop {
    static constexpr long side = 40, sweeps = 12;

    explicit WatchedLoop(const Rig::Fire& watch) {
        const std::vector<std::string> plane = {"H", "W"};
        Node node{.name = "field",
                  .outputs = {port_of("out", plane, plane)},
                  .dimensions = {{"H", side}, {"W", side}},
                  .split = {0, 1}};
        add_mixer(rig, node);
        node.name = "stencil";
        node.inputs = {port_of("in", plane, plane)};
        node.inputs[0].axes[0].halo = node.inputs[0].axes[1].halo = 1;
        add_mixer(rig, node);
        rig.kernels[1].fire = [watch, fire = rig.kernels[1].fire](udop_call* call) {
            return fire(call) + watch(call);
        };
        rig.connect({0, 0}, {1, 0});
        rig.carry(rig.loop(1, 2, sweeps), {1, 0}, {1, 0});
        rig.record({1, 1});
        rig.program.stages[1].parts = {2, 1};
        rig.program.stages[1].workers = {{0, 0}, {0, 1}};
        rig.program.fusions = {{1, 2, {4, {1, 8}}}};
    }

    Rig rig;
};

TEST(Fusion, ALoopEndsWithinAPassWhereItsUntilSays) {
    int tiled = 0;
    for (unsigned seed = 0; seed < 16; seed++) {
        RandomBody body(seed, true);
        Loop& loop = body.rig.program.flow.loops[body.loop];
        if (time_tiling_obstacle(body.rig.program.flow, body.loop)) continue;
        tiled++;
        loop.count = seed % 2 == 0 ? none : body.rig.setting(22L);
        loop.until = Expression::parse("(sum + iteration) % 7 == 0 && iteration > 12");
        const int sum = static_cast<int>(body.rig.node(body.first).outputs.size()) - 1;
        loop.variables = {{.name = "sum", .port = {body.first, sum}}};
        const auto expected = body.run();
        const long iterations = body.iterations;
        body.fuse(2 + body.below(4));
        ASSERT_EQ(body.run(), expected) << "seed " << seed;
        EXPECT_EQ(body.iterations, iterations);
    }
    EXPECT_GT(tiled, 8);
}

TEST(Fusion, LongPaddedRowsKeepEveryBit) {
    for (unsigned seed = 0; seed < 8; seed++) {
        RandomBody body(seed, true, seed % 2 == 0 ? Point{9000} : Point{5, 2100});
        if (time_tiling_obstacle(body.rig.program.flow, body.loop)) continue;
        const auto expected = body.run();
        for (const long depth : {1, 3}) {
            body.fuse(depth);
            body.rig.program.fusions[0].tiling.tile = seed % 2 == 0 ? Point{2560} : Point{2, 1024};
            ASSERT_EQ(body.run(), expected) << "seed " << seed << ", depth " << depth;
        }
    }
}

TEST(Fusion, SkewedTilesComputeEachPointOnceAndMixIterations) {
    std::mutex mutex;
    long points = 0, latest = 0, furthest_back = 0;
    WatchedLoop loop([&](udop_call* call) {
        const std::scoped_lock lock(mutex);
        points += box_of(call, 2).volume();
        latest = std::max(latest, call->iteration);
        furthest_back = std::max(furthest_back, latest - call->iteration);
        return 0;
    });
    const Outcome outcome = loop.rig.run();
    EXPECT_EQ(points, WatchedLoop::side * WatchedLoop::side * WatchedLoop::sweeps);
    EXPECT_EQ(furthest_back, 3);
    EXPECT_EQ(outcome.timings.stages[1].iterations, WatchedLoop::sweeps);
}

TEST(Fusion, AFieldThatTheLoopOwnsNeedsTwoArrays) {
    std::mutex mutex;
    std::set<void*> arrays;
    WatchedLoop loop([&](udop_call* call) {
        const std::scoped_lock lock(mutex);
        if (call->iteration >= 4) arrays.insert({call->inputs[0].origin, call->outputs[0].origin});
        return 0;
    });
    loop.rig.program.fusions[0].tiling.depth = 3;
    EXPECT_EQ(loop.rig.run().failure, "");
    EXPECT_EQ(arrays.size(), 2);
}

TEST(Fusion, HostsExchangeOnceInAPass) {
    WatchedLoop loop([](udop_call*) { return 0; });
    loop.rig.program.hosts = {"a", "b"};
    loop.rig.program.stages[1].workers = {{0, 0}, {1, 0}};
    const long tiled = loop.rig.run().timings.bytes_between_hosts;
    loop.rig.program.fusions.clear();
    // As many rows travel, but with fewer headers.
    EXPECT_LT(tiled, loop.rig.run().timings.bytes_between_hosts);
}

TEST(Fusion, AFailureNamesItsIterationAndFreesTheWorkersThatWait) {
    WatchedLoop loop([](udop_call* call) { return call->iteration == 6 && call->begin[1] == 0 ? -3 : 0; });
    EXPECT_THAT(loop.rig.run().failure,
                testing::HasSubstr("node 'stencil' failed in firing 0, iteration 6: "));
}

TEST(Steps, ACallMakesSeveralIterationsAndStopsAtSnapshots) {
    std::vector<std::pair<long, long>> calls;
    WatchedLoop loop([&](udop_call* call) {
        if (call->begin[0] == 0) calls.emplace_back(call->iteration, call->steps);
        return call->begin[0] > 0 || call->inputs[0].end[0] >= call->end[0] + call->steps ? 0 : -1;
    });
    loop.rig.program.fusions.clear();
    loop.rig.program.stages[1].steps = 3;
    loop.rig.program.flow.loops[0].every = loop.rig.setting(7L);
    const Outcome outcome = loop.rig.run();
    EXPECT_EQ(outcome.failure, "");
    EXPECT_EQ(calls, (std::vector<std::pair<long, long>>{{0, 3}, {3, 3}, {6, 1}, {7, 3}, {10, 2}}));
    EXPECT_EQ(outcome.timings.stages[1].iterations, WatchedLoop::sweeps);
}

}  // namespace
}  // namespace udop
