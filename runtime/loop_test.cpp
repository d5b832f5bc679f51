#include <gtest/gtest.h>

#include "runtime/rig_testing.hpp"

namespace udop {
namespace {

TEST(Loops, AnInnerLoopStartsAfreshInEachOuterIteration) {
    Rig rig;
    const int counter = rig.counter(3);
    const int twice = rig.map("twice", [](long n) { return 2 * n; });
    const int add = rig.plus("add");
    const int outer = rig.loop(twice, add + 1, 4);
    const int inner = rig.loop(twice, twice + 1, 3);
    rig.connect({counter, 0}, {twice, 0});
    rig.carry(inner, {twice, 0}, {twice, 0});
    rig.connect({twice, 0}, {add, 0}, outer);
    rig.connect({counter, 0}, {add, 1});
    rig.carry(outer, {add, 0}, {add, 1});
    const auto& recorded = rig.record({add, 0});
    expect_under_any_plan(rig, recorded, scalars({0, 33, 66}));

    const StageTiming timing = rig.run().timings.stages[twice];
    EXPECT_EQ(timing.firings, 3);
    EXPECT_EQ(timing.iterations, 36);
}

TEST(Loops, UntilEndsItAndTheCountWarns) {
    Rig rig;
    const int counter = rig.counter(3);
    const int triple = rig.map("triple", [](long n) { return 3 * n; });
    const int same = rig.map("same", [](long n) { return n; });
    const int loop = rig.loop(triple, same + 1, 6);
    rig.connect({counter, 0}, {triple, 0});
    rig.connect({triple, 0}, {same, 0}, loop);
    rig.carry(loop, {same, 0}, {triple, 0});
    rig.program.flow.loops[loop].until = Expression::parse("out-in > goal");
    rig.program.flow.loops[loop].variables = {{.name = "out", .port = {same, 0}},
                                              {.name = "in", .port = {triple, 0}, .is_input = true},
                                              {.name = "goal", .setting = rig.setting(20L)}};
    expect_under_any_plan(rig, rig.record({same, 0}), scalars({0, 81, 54}));
    EXPECT_EQ(
        rig.run().warnings,
        std::vector<std::string>{
            "loop 'loop0' reached its count of 6 in firing 0 with its until condition unmet: out-in > goal"});
}

TEST(Loops, EveryEmitsSnapshotsAndTheLastOnce) {
    for (const auto& [count, expected] : {std::pair{7L, Numbers{3, 6, 7}}, {6L, Numbers{3, 6}}}) {
        Rig rig;
        const int counter = rig.counter(1);
        const int next = rig.map("next", [](long n) { return n + 1; });
        const int loop = rig.loop(next, next + 1, count);
        rig.program.flow.loops[loop].every = rig.setting(3L);
        rig.connect({counter, 0}, {next, 0});
        rig.carry(loop, {next, 0}, {next, 0});
        expect_under_any_plan(rig, rig.record({next, 0}), scalars(expected));
    }
}

TEST(Loops, AGapEndsTheLoopOnEveryHost) {
    Rig rig;
    const int counter = rig.counter(4);
    const int next = rig.map("next", [](long n) { return n + 10; });
    const int sieve = rig.map("sieve", [](long n) { return n == 21 ? -1 : n; });
    const int loop = rig.loop(next, sieve + 1, 3);
    rig.connect({counter, 0}, {next, 0});
    rig.connect({next, 0}, {sieve, 0}, loop);
    rig.carry(loop, {sieve, 0}, {next, 0});
    expect_under_any_plan(rig, rig.record({next, 0}), scalars({30, 32, 33}));
}

TEST(Loops, DelaysAndConstantsWorkOverIterations) {
    Rig rig;
    const int index = rig.add({.name = "index", .outputs = {port_of("out")}}, [](udop_call* call) {
        element(call->outputs[0]) = 100 + call->iteration;
        return 0;
    });
    const int sum = rig.plus("sum");
    const int shifted = rig.plus("shifted");
    const int loop = rig.loop(index, shifted + 1, 5);
    rig.connect({index, 0}, {sum, 0}, loop);
    rig.connect({sum, 0}, {sum, 1}, loop).delay = 2;
    rig.connect({sum, 0}, {shifted, 0}, loop);
    rig.connect({index, 0}, {shifted, 1}, loop).constant = true;
    expect_under_any_plan(rig, rig.record({shifted, 0}), scalars({100 + 102 + 104 + 100}));
}

}  // namespace
}  // namespace udop
