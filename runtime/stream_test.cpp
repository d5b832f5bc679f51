#include <gtest/gtest.h>

#include <atomic>
#include <limits>

#include "runtime/rig_testing.hpp"

namespace udop {
namespace {

constexpr long endless = std::numeric_limits<long>::max();

TEST(Streams, CopiesAndJoinsKeepOrder) {
    for (const long length : {0, 1, 40}) {
        Rig rig;
        const int counter = rig.counter(length);
        const int square = rig.map("square", [](long n) { return n * n; });
        const int add = rig.plus("add");
        rig.connect({counter, 0}, {square, 0});
        rig.connect({counter, 0}, {add, 0});
        rig.connect({square, 0}, {add, 1});
        Numbers expected;
        for (long n = 0; n < length; n++) expected.push_back(n + n * n);
        expect_under_any_plan(rig, rig.record({add, 0}), scalars(expected));
    }
}

TEST(Streams, ADelayRepeatsItsTokenForAGap) {
    Rig rig;
    const int counter = rig.counter(8);
    const int sieve = rig.map("sieve", [](long n) { return n == 2 || n == 5 ? -1 : n; });
    const int add = rig.plus("add");
    rig.connect({counter, 0}, {sieve, 0});
    rig.connect({sieve, 0}, {add, 0});
    Link& feedback = rig.connect({add, 0}, {add, 1});
    feedback.delay = feedback.capacity = 2;
    feedback.initial = rig.setting(100L);
    expect_under_any_plan(rig, rig.record({add, 0}), scalars({100, 101, 104, 104, 110, 111}));
}

TEST(Streams, AConstantServesEveryFiringAndItsSourceStops) {
    Rig rig;
    const int counter = rig.counter(4);
    const int other = rig.counter(endless);
    const int offset = rig.map("offset", [](long n) { return n + 1000; });
    const int add = rig.plus("add");
    rig.connect({other, 0}, {offset, 0});
    rig.connect({counter, 0}, {add, 0});
    rig.connect({offset, 0}, {add, 1}).constant = true;
    expect_under_any_plan(rig, rig.record({add, 0}), scalars({1000, 1001, 1002, 1003}));
}

TEST(Streams, ACycleThatFeedsItselfStopsWhenNobodyListens) {
    Rig rig;
    const int next = rig.map("next", [](long n) { return n + 1; });
    const int take = rig.builtin(Builtin::take, {{"n", 5L}});
    rig.connect({next, 0}, {next, 0}).delay = 1;
    rig.connect({next, 0}, {take, 0});
    expect_under_any_plan(rig, rig.record({take, 0}), scalars({1, 2, 3, 4, 5}));
}

TEST(Streams, ACycleThatLosesItsTokenFailsUnderAnyPlan) {
    Rig rig;
    const int counter = rig.counter(endless);
    const int sieve = rig.add(
        {.name = "sieve", .inputs = {port_of("in"), port_of("earlier", {"N"})}, .outputs = {port_of("out")}},
        [](udop_call* call) {
            element(call->outputs[0]) = 0;
            return call->firing == 20 ? UDOP_SKIP : 0;
        });
    rig.node(sieve).dimensions[0].extent = 1;
    const int window = rig.builtin(Builtin::window, {{"size", 1L}, {"hop", 1L}, {"tail", "drop"}});
    rig.connect({counter, 0}, {sieve, 0});
    rig.connect({sieve, 0}, {window, 0});
    rig.connect({window, 0}, {sieve, 1}).delay = 1;
    const auto& recorded = rig.record({window, 0});
    for (unsigned seed = 0; seed < 3; seed++) {
        rig.scatter(seed, 1 + static_cast<int>(seed));
        EXPECT_TRUE(rig.run().failure.starts_with("the cycle through node 'builtin' has run out of tokens"));
        EXPECT_EQ(recorded.size(), 20U);
    }
}

TEST(Streams, DealAndMergeUndoEachOther) {
    Rig rig;
    const int counter = rig.counter(7);
    const int deal = rig.builtin(Builtin::deal, {}, 1, 2);
    const int scale = rig.map("scale", [](long n) { return 10 * n; });
    const int merge = rig.builtin(Builtin::merge, {}, 2, 1);
    const int every = rig.builtin(Builtin::every, {{"n", 3L}});
    rig.connect({counter, 0}, {deal, 0});
    rig.connect({deal, 1}, {scale, 0});
    rig.connect({scale, 0}, {merge, 1});
    rig.connect({deal, 0}, {merge, 0});
    rig.connect({merge, 0}, {every, 0});
    expect_under_any_plan(rig, rig.record({every, 0}), scalars({0, 30, 6}));
}

TEST(Streams, WindowsRecutTheStream) {
    struct Case {
        long length, size, hop;
        std::string tail;
        std::vector<Numbers> frames;
    };
    for (const Case& each :
         {Case{6, 3, 2, "drop", {{0, 1, 2}, {2, 3, 4}}},
          Case{6, 3, 2, "keep", {{0, 1, 2}, {2, 3, 4}, {4, 5}}},
          Case{5, 3, 2, "keep", {{0, 1, 2}, {2, 3, 4}}}, Case{4, 3, 0, "pad", {{0, 1, 2}, {3, 0, 0}}},
          Case{9, 2, 4, "keep", {{0, 1}, {4, 5}, {8}}}, Case{7, 2, 4, "keep", {{0, 1}, {4, 5}}},
          Case{0, 2, 1, "pad", {}}}) {
        Rig rig;
        const int counter = rig.counter(each.length);
        const int window =
            rig.builtin(Builtin::window, {{"size", each.size}, {"hop", each.hop}, {"tail", each.tail}});
        rig.connect({counter, 0}, {window, 0});
        expect_under_any_plan(rig, rig.record({window, 0}), each.frames);
    }
}

TEST(Streams, CollectSkipsGapsAndEmitsEvenForNothing) {
    for (const long length : {0, 5}) {
        Rig rig;
        const int counter = rig.counter(length);
        const int even = rig.map("even", [](long n) { return n % 2 == 0 ? n : -1; });
        const int collect = rig.builtin(Builtin::collect, {});
        rig.connect({counter, 0}, {even, 0});
        rig.connect({even, 0}, {collect, 0});
        expect_under_any_plan(rig, rig.record({collect, 0}), {length == 0 ? Numbers{} : Numbers{0, 2, 4}});
    }
}

/// How far a source of so many elements a token gets ahead of its sink, with a queue of two.
long furthest_ahead(long elements, long tokens, int sink_host) {
    Rig rig;
    std::atomic<long> made = 0;
    long furthest = 0;
    const int source = rig.add({.name = "source",
                                .outputs = {port_of("out", {"N"})},
                                .dimensions = {{"N", elements}},
                                .count = rig.setting(tokens)},
                               [&](udop_call* call) {
                                   element(call->outputs[0], {0}) = made++;
                                   return 0;
                               });
    const int sink = rig.add({.name = "sink", .inputs = {port_of("in", {"N"})}}, [&](udop_call* call) {
        furthest = std::max(furthest, made - call->firing);
        return 0;
    });
    rig.connect({source, 0}, {sink, 0}).capacity = 2;
    rig.program.hosts.assign(sink_host + 1, "localhost");
    rig.program.stages[sink].workers = {{sink_host, 1}};
    EXPECT_EQ(rig.run().timings.stages[sink].firings, tokens);
    return furthest;
}

TEST(Streams, ASourceRunsOnlyAQueueAheadOfItsSink) {
    for (const int sink_host : {0, 1}) {
        EXPECT_LE(furthest_ahead(1 << 14, 300, sink_host), 4);  // One in each node, and two between them.
        // A queue of small tokens may grow, and across hosts half as many credits may be under way.
        EXPECT_LE(furthest_ahead(1, 6000, sink_host), 2 + 256 + 128);
    }
}

TEST(Streams, EachWorkerIsSetUpAndFinishedOnce) {
    Rig rig;
    const int counter = rig.counter(30);
    const int copies = rig.map("copies", [](long n) { return n; });
    rig.connect({counter, 0}, {copies, 0});
    rig.program.stages[copies].workers = {{0, 0}, {0, 1}, {0, 2}};
    std::deque<long> firings;  // Not guarded, since SETUP and FINISH come one at a time.
    Numbers finished;
    rig.kernels[copies] = {
        .fire = [](udop_call* call) { return ++*static_cast<long*>(*call->state) > 0 ? 0 : -1; },
        .setup =
            [&](udop_call* call) {
                *call->state = &firings.emplace_back();
                return 0;
            },
        .finish =
            [&](udop_call* call) {
                finished.push_back(*static_cast<long*>(*call->state));
                return 0;
            }};
    EXPECT_EQ(rig.run().timings.stages[copies].firings, 30);
    EXPECT_EQ(finished, (Numbers{10, 10, 10}));
}

TEST(Streams, AFailureNamesTheNodeAndTheFiringAndEndsEveryHost) {
    for (const auto& [status, cause] :
         {std::pair{-3, "kernel weak_kernel returned -3"},
          {UDOP_END, "kernel weak_kernel returned 1 (UDOP_END), which only a source may"}}) {
        for (unsigned seed = 0; seed < 6; seed++) {
            Rig rig;
            const int counter = rig.counter(endless);
            const int weak =
                rig.add({.name = "weak", .inputs = {port_of("in")}},
                        [status = status](udop_call* call) { return call->firing == 25 ? status : 0; });
            rig.connect({counter, 0}, {weak, 0});
            rig.scatter(seed, 1 + seed % 3);
            EXPECT_EQ(rig.run().failure, std::string("node 'weak' failed in firing 25: ") + cause);
        }
    }
}

TEST(Streams, ATrialTimesFirstTokensAndRunsNoSink) {
    Rig rig;
    const int counter = rig.counter(endless);
    const int twice = rig.map("twice", [](long n) { return 2 * n; });
    rig.connect({counter, 0}, {twice, 0});
    const auto& recorded = rig.record({twice, 0});
    rig.program.trial = Trial{.tokens = 2, .repeats = 3};
    const Timings timings = rig.run().timings;
    EXPECT_EQ(timings.stages[counter].samples.size(), 2U);
    EXPECT_EQ(timings.stages[twice].samples.size(), 6U);
    EXPECT_TRUE(recorded.empty());
}

}  // namespace
}  // namespace udop
