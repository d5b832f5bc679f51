#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "runtime/reduction.hpp"
#include "runtime/rig_testing.hpp"

namespace udop {
namespace {

constexpr long sample_modulus = 1000003;
const std::vector<std::string> plane = {"H", "W"};

long seed_value(long y, long x) { return (y * 7919 + x * 104729 + 13) % sample_modulus; }

template <class Visitor>
int for_box(const udop_call* call, const Visitor& visit) {
    for (long y = call->begin[0]; y < call->end[0]; y++)
        for (long x = call->begin[1]; x < call->end[1]; x++) visit(y, x);
    return 0;
}

int add_field(Rig& rig, long height, long width) {
    return rig.add({.name = "field",
                    .outputs = {port_of("out", plane, plane)},
                    .dimensions = {{"H", height}, {"W", width}},
                    .split = {0, 1}},
                   [](udop_call* call) {
                       return for_box(call, [&](long y, long x) {
                           element(call->outputs[0], {y, x}) = seed_value(y, x);
                       });
                   });
}

/// A lopsided sum over a square, so that every neighbour counts differently.
template <class Reader>
long blend(long y, long x, long halo, const Reader& read) {
    long sum = 0;
    for (long dy = -halo; dy <= halo; dy++)
        for (long dx = -halo; dx <= halo; dx++) sum = (3 * sum + read(y + dy, x + dx)) % sample_modulus;
    return sum;
}

/// Output 0 is the blended field, with a rim where the modes are closed. Output 1 is its computed points' sum.
int add_blend(Rig& rig, long halo, Boundary down, Boundary across) {
    Node node{.name = "blend",
              .inputs = {port_of("in", plane, plane)},
              .outputs = {port_of("out", plane, plane), port_of("sum")},
              .split = {0, 1}};
    node.inputs[0].axes[0].halo = node.inputs[0].axes[1].halo = halo;
    node.inputs[0].axes[0].boundary = down;
    node.inputs[0].axes[1].boundary = across;
    if (down == Boundary::closed) node.outputs[0].border = 0;
    node.outputs[1].reduction = Reduction::sum;
    return rig.add(std::move(node), [halo](udop_call* call) {
        return for_box(call, [&](long y, long x) {
            const long value = blend(y, x, halo, [&](long v, long u) {
                return element(call->inputs[0], {v, u});
            });
            element(call->outputs[0], {y, x}) = value;
            element(call->outputs[1]) += value;
        });
    });
}

/// The serial reference.
struct Field {
    long height;
    long width;
    Numbers points;
    long sum = 0;

    Field(long rows, long columns) : height(rows), width(columns) {
        for (long at = 0; at < height * width; at++) points.push_back(seed_value(at / width, at % width));
    }

    static long fold(long at, long extent, Boundary mode) {
        while (at < 0 || at >= extent) {
            if (mode == Boundary::zero) return -1;
            if (mode == Boundary::clamp || extent == 1) return at < 0 ? 0 : extent - 1;
            if (mode == Boundary::periodic) at += at < 0 ? extent : -extent;
            if (mode == Boundary::mirror) at = at < 0 ? -at : 2 * (extent - 1) - at;
        }
        return at;
    }

    void step(long halo, Boundary down, Boundary across) {
        const auto read = [&](long y, long x) {
            y = fold(y, height, down);
            x = fold(x, width, across);
            return y < 0 || x < 0 ? 0 : points[y * width + x];
        };
        const long rim = down == Boundary::closed ? halo : 0;
        Numbers next = points;
        sum = 0;
        for (long y = rim; y < height - rim; y++)
            for (long x = rim; x < width - rim; x++) sum += next[y * width + x] = blend(y, x, halo, read);
        points = next;
    }
};

TEST(Split, EveryBoundaryModeKeepsEveryBitUnderAnyPlan) {
    using enum Boundary;
    for (const auto& [down, across] :
         {std::pair{closed, closed}, {zero, periodic}, {clamp, mirror}, {periodic, clamp}, {mirror, zero}}) {
        for (const auto& [height, width] : {std::pair{29L, 31L}, {2L, 5L}}) {
            Rig rig;
            const int field = add_field(rig, height, width);
            const int blender = add_blend(rig, 2, down, across);
            rig.connect({field, 0}, {blender, 0});
            rig.carry(rig.loop(blender, blender + 1, 5), {blender, 0}, {blender, 0});
            const auto& sums = rig.record({blender, 1});

            Field expected(height, width);
            for (int sweep = 0; sweep < 5; sweep++) expected.step(2, down, across);
            expect_under_any_plan(rig, rig.record({blender, 0}), {expected.points});
            EXPECT_EQ(sums, scalars({expected.sum}));
        }
    }
}

/// A field that is blended so often, and what that should give.
struct BlendLoop {
    BlendLoop(long height, long width, int sweeps) : expected(height, width) {
        const int field = add_field(rig, height, width);
        blender = add_blend(rig, 1, Boundary::periodic, Boundary::periodic);
        rig.node(blender).dimensions = {{"H", height}, {"W", width}};
        rig.connect({field, 0}, {blender, 0});
        rig.carry(rig.loop(blender, blender + 1, sweeps), {blender, 0}, {blender, 0});
        recorded = &rig.record({blender, 0});
        for (int sweep = 0; sweep < sweeps; sweep++) expected.step(1, Boundary::periodic, Boundary::periodic);
    }

    Stage& stage() { return rig.program.stages[blender]; }
    void expect_right(const Oversight& oversight = {}) {
        EXPECT_EQ(rig.run(oversight).failure, "");
        EXPECT_EQ(*recorded, std::vector<Numbers>{expected.points});
    }

    Rig rig;
    int blender;
    Field expected;
    const std::vector<Numbers>* recorded;
};

TEST(Split, HalosLeaveBeforeTheInteriorIsComputed) {
    BlendLoop loop(40, 300, 3);
    loop.rig.program.hosts.assign(4, "localhost");
    loop.stage().parts = {2, 2};
    loop.stage().workers = {{0}, {1}, {2}, {3}};
    Tracer tracer;
    loop.expect_right(
        [&](int host, HostServices& services) { services.tracer = host == 3 ? &tracer : nullptr; });

    std::map<double, char> events;
    for (const TraceTrack& track : tracer.snapshot().tracks) {
        for (const TraceSpan& span : track.spans) {
            if (span.kind == TraceSpan::Kind::kernel)
                events[span.begin] = static_cast<char>('0' + span.iteration);
            if (span.kind == TraceSpan::Kind::send && span.node == loop.blender) events[span.begin] = '>';
        }
    }
    std::string order;
    for (const auto& event : events) order += event.second;
    EXPECT_EQ(order, "0000>>>01111>>>12");
}

TEST(Split, AHybridGivesEachKernelItsOwnUnevenShares) {
    BlendLoop loop(30, 11, 4);
    loop.rig.program.hosts.assign(2, "localhost");
    loop.stage().parts = {5, 1};
    loop.stage().cuts = {0, 13, 14, 16, 27, 30};
    loop.stage().workers = {{0, 0, 0}, {0, 1}, {0, 2}, {1, 0, 0}, {1, 1}};
    std::atomic<long> rows_on_gpus = 0;
    KernelCode& code = loop.rig.kernels[loop.blender];
    code = hybrid_of({[&, fire = code.fire](udop_call* call) {
                         rows_on_gpus += call->end[0] - call->begin[0];
                         return fire(call);
                     }},
                     code);
    loop.expect_right();
    EXPECT_EQ(rows_on_gpus, 4 * (13 + 11));
}

TEST(Split, ALargeInputIsAssembledByAllItsWorkers) {
    BlendLoop loop(420, 400, 1);
    loop.stage().parts = {3, 1};
    loop.stage().workers = {{0, 0}, {0, 1}, {0, 2}};
    loop.rig.program.stages[0].workers = {{0, 0, 0}};
    loop.expect_right();
}

TEST(Split, ConsumersWithOtherModesAndRimsDoNotDisturbEachOther) {
    Rig rig;
    const int field = add_field(rig, 37, 23);
    const int wide = add_blend(rig, 2, Boundary::closed, Boundary::closed);
    const int narrow = add_blend(rig, 1, Boundary::closed, Boundary::closed);
    const int wrapped = add_blend(rig, 1, Boundary::periodic, Boundary::periodic);
    const int clamped = add_blend(rig, 1, Boundary::clamp, Boundary::clamp);
    const int loop = rig.loop(wide, narrow + 1, 4);
    rig.connect({field, 0}, {wide, 0});
    rig.connect({wide, 0}, {narrow, 0}, loop);
    rig.carry(loop, {narrow, 0}, {wide, 0});
    rig.connect({narrow, 0}, {wrapped, 0});
    rig.connect({narrow, 0}, {clamped, 0});

    Field relaxed(37, 23);
    for (int sweep = 0; sweep < 8; sweep++) relaxed.step(2 - sweep % 2, Boundary::closed, Boundary::closed);
    for (const auto& [node, mode] : {std::pair{wrapped, Boundary::periodic}, {clamped, Boundary::clamp}}) {
        Field expected = relaxed;
        expected.step(1, mode, mode);
        expect_under_any_plan(rig, rig.record({node, 0}), {expected.points});
    }
}

void check_restriction(bool has_shape) {
    Rig rig;
    const int field = add_field(rig, 13, 21);
    Node node{.name = "restrict",
              .inputs = {port_of("fine", {"2*H-1", "2*W-1"})},
              .outputs = {port_of("coarse", plane, plane)},
              .dimensions = {{"H", 7}, {"W", 11}},
              .split = {0, 1}};
    for (const int axis : {0, 1})
        node.inputs[0].axes[axis] = {node.inputs[0].axes[axis].extent, axis, Scale{2}, 1, Boundary::zero};
    if (has_shape) node.dimensions = {{"H", std::nullopt}, {"W", std::nullopt}};
    const int restrict = rig.add(std::move(node), [](udop_call* call) {
        return for_box(call, [&](long y, long x) {
            element(call->outputs[0], {y, x}) = blend(2 * y + 1, 2 * x + 1, 1, [&](long v, long u) {
                return element(call->inputs[0], {v, u});
            });
        });
    });
    rig.program.stages[restrict].has_shape = has_shape;
    rig.kernels[restrict].shape = [](udop_call* call) {
        call->dimensions[0] = 7;
        call->dimensions[1] = 11;
        return 0;
    };
    rig.connect({field, 0}, {restrict, 0});

    // The last points read two past the edge: one for the scaled box, and one for the halo.
    const auto read = [](long y, long x) { return y < 13 && x < 21 ? seed_value(y, x) : 0; };
    Numbers expected;
    for (long at = 0; at < 77; at++) expected.push_back(blend(at / 11 * 2 + 1, at % 11 * 2 + 1, 1, read));
    expect_under_any_plan(rig, rig.record({restrict, 0}), {expected});
}

TEST(Split, AnInputOnAFinerGridIsCutAtTheScaledBox) { check_restriction(false); }

TEST(Split, AScaledBoxMayPassTheEdgeWhenShapeSetsItsExtents) { check_restriction(true); }

TEST(Split, ANanInAnyPartWinsAMaximumOrAMinimum) {
    Memory memory;
    for (const Reduction reduction : {Reduction::min, Reduction::max}) {
        const BlockPtr total = identity_block(memory, ElementType::float64, reduction, {});
        const BlockPtr part = allocate_block(memory, ElementType::float64, {});
        for (const double value : {1.0, std::nan(""), 2.0}) {
            *reinterpret_cast<double*>(part->data()) = value;
            combine(reduction, *total, *part);
        }
        EXPECT_TRUE(std::isnan(*reinterpret_cast<double*>(total->data())));
    }
}

TEST(Split, EachTokenHasItsOwnShapeAndLabel) {
    Rig rig;
    const int ramp =
        rig.add({.name = "ramp", .outputs = {port_of("out", {"N"}, {"N"})}, .split = {0}, .stream = true},
                [](udop_call* call) {
                    for (long at = call->begin[0]; at < call->end[0]; at++)
                        element(call->outputs[0], {at}) = at + 1;
                    return 0;
                });
    rig.kernels[ramp].shape = [](udop_call* call) {
        call->dimensions[0] = call->firing;
        call->label[std::string(call->firing, 'x').copy(call->label, 99)] = '\0';
        return call->firing < 6 ? 0 : UDOP_END;
    };
    rig.program.stages[ramp].has_shape = rig.program.stages[ramp].writes_label = true;

    Node node{.name = "extremes",
              .inputs = {port_of("in", {"N"}, {"N"})},
              .outputs = {port_of("out", {"2"})},
              .split = {0}};
    node.outputs[0].reduction = Reduction::max;
    const int extremes = rig.add(std::move(node), [](udop_call* call) {
        long& highest = element(call->outputs[0], {0});
        for (long at = call->begin[0]; at < call->end[0]; at++)
            highest = std::max(highest, element(call->inputs[0], {at}));
        element(call->outputs[0], {1}) = std::ssize(std::string_view(call->label));
        return 0;
    });
    rig.connect({ramp, 0}, {extremes, 0});

    const long lowest = std::numeric_limits<long>::lowest();
    expect_under_any_plan(rig, rig.record({extremes, 0}),
                          {{lowest, lowest}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}});
}

TEST(Split, AnInputThatIsNotCutIsDenseThoughItsProducerLeftAMargin) {
    Rig rig;
    const int field = add_field(rig, 5, 7);
    const int blender = add_blend(rig, 1, Boundary::periodic, Boundary::periodic);
    const int flatten = rig.add({.name = "flatten",
                                 .inputs = {port_of("in", plane)},
                                 .outputs = {port_of("out", {"N"}, {"N"})},
                                 .dimensions = {{"N", 35}},
                                 .split = {0}},
                                [](udop_call* call) {
                                    for (long at = call->begin[0]; at < call->end[0]; at++)
                                        element(call->outputs[0], {at}) =
                                            static_cast<long*>(call->inputs[0].origin)[at];
                                    return 0;
                                });
    rig.connect({field, 0}, {blender, 0});
    rig.connect({field, 0}, {flatten, 0});
    expect_under_any_plan(rig, rig.record({flatten, 0}), {Field(5, 7).points});
}

TEST(Split, InputsThatDisagreeOnADimensionFail) {
    Rig rig;
    const int tall = add_field(rig, 3, 2);
    const int flat = add_field(rig, 2, 2);
    const int join = rig.add({.name = "join", .inputs = {port_of("a", plane), port_of("b", plane)}},
                             [](udop_call*) { return 0; });
    rig.connect({tall, 0}, {join, 0});
    rig.connect({flat, 0}, {join, 1});
    EXPECT_EQ(rig.run().failure,
              "node 'join' failed in firing 0: input 'b' got int64[2][2], where its dimensions call for "
              "int64[3][2]");
}

TEST(Split, AShareThatBreaksRequireFails) {
    Rig rig;
    const int field = add_field(rig, 7, 4);
    const int blender = add_blend(rig, 1, Boundary::zero, Boundary::zero);
    rig.connect({field, 0}, {blender, 0});
    Stage& stage = rig.program.stages[blender];
    stage.requirements = {Expression::parse("H >= 4")};
    EXPECT_EQ(rig.run().failure, "");
    stage.parts = {2, 1};
    stage.workers = {{0, 0}, {0, 1}};
    EXPECT_EQ(rig.run().failure,
              "node 'blend' failed in firing 0: REQUIRE H >= 4 of kernel blend_kernel does not hold for H = "
              "7, W = 4 "
              "cut into [2][1]");
}

Outcome run_sweeps(long sweeps, const std::vector<Worker>& workers) {
    Rig rig;
    const int field = add_field(rig, 64, 500);
    const int blender = add_blend(rig, 1, Boundary::closed, Boundary::closed);
    rig.connect({field, 0}, {blender, 0});
    rig.carry(rig.loop(blender, blender + 1, sweeps), {blender, 0}, {blender, 0});
    rig.record({blender, 1});
    rig.program.hosts.assign(workers.back().host + 1, "localhost");
    for (const int node : {field, blender}) {
        rig.program.stages[node].parts = {std::ssize(workers), 1};
        rig.program.stages[node].workers = workers;
    }
    return rig.run();
}

TEST(Split, OnlyHalosCrossHosts) {
    const std::vector<Worker> workers = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    const long once = run_sweeps(1, workers).timings.bytes_between_hosts;
    const long per_sweep = (run_sweeps(11, workers).timings.bytes_between_hosts - once) / 10;
    const long halos = 2L * 500 * sizeof(long);
    EXPECT_LT(once, halos + 2048);
    EXPECT_GE(per_sweep, halos);
    EXPECT_LT(per_sweep, halos + 512);
}

TEST(Split, ALoopStaysOnItsGpu) {
    // The sum's identity goes there, and the last sum comes back.
    EXPECT_EQ(run_sweeps(10, {{0, 0, 0}}).bytes_to_or_from_gpus, 16);
}

}  // namespace
}  // namespace udop
