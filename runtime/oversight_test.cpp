#include <gmock/gmock.h>

#include <thread>

#include "runtime/rig_testing.hpp"
#include "runtime/waits.hpp"

namespace udop {
namespace {

using testing::HasSubstr;

TEST(Drain, SourcesStopAndEveryTokenInFlightArrives) {
    for (unsigned seed = 0; seed < 12; seed++) {
        Drain drain;
        std::atomic<long> emitted = 0;
        std::atomic<int> finished = 0;
        Rig rig;
        const int source =
            rig.add({.name = "source", .outputs = {port_of("out")}, .stream = true}, [&](udop_call* call) {
                if (call->firing == 50) drain.request();
                element(call->outputs[0]) = emitted++;
                return 0;
            });
        const int twice = rig.map("twice", [](long n) { return 2 * n; });
        rig.connect({source, 0}, {twice, 0});
        const auto& recorded = rig.record({twice, 0});
        rig.kernels.back().finish = [&](udop_call*) { return finished++; };
        rig.scatter(seed, 1 + seed % 3);

        ASSERT_EQ(rig.run([&](int, HostServices& services) { services.drain = &drain; }).failure, "");
        EXPECT_EQ(emitted, 51);
        ASSERT_EQ(recorded.size(), 51U);
        EXPECT_EQ(recorded.back(), Numbers{100});
        EXPECT_EQ(finished, 1);
    }
}

TEST(Drain, FewTokensWaitBeforeASlowNode) {
    Drain drain;
    Rig rig;
    const int counter = rig.counter(endless);
    const int slow = rig.map("slow", [&](long n) {
        std::this_thread::sleep_for(std::chrono::milliseconds(70));
        if (n == 20) drain.request();
        return n;
    });
    rig.connect({counter, 0}, {slow, 0});
    const auto& recorded = rig.record({slow, 0});
    rig.program.stages[slow].workers = {{0, 1}};
    ASSERT_EQ(rig.run([&](int, HostServices& services) { services.drain = &drain; }).failure, "");
    EXPECT_LE(recorded.size(), 23U);
}

TEST(Drain, ACycleThatFeedsItselfStopsToo) {
    Drain drain;
    Rig rig;
    const int next = rig.map("next", [&](long n) {
        if (n == 20) drain.request();
        return n + 1;
    });
    rig.connect({next, 0}, {next, 0}).delay = 1;
    const auto& recorded = rig.record({next, 0});
    ASSERT_EQ(rig.run([&](int, HostServices& services) { services.drain = &drain; }).failure, "");
    EXPECT_EQ(recorded.size(), 21U);
}

/// Three tokens go through a loop of ten iterations on host 1, whose kernel calls `look` in the middle.
void look_in_mid_run(const std::function<void(const Site& first, const Site& second)>& look) {
    std::array<std::atomic<const Site*>, 2> sites{};
    Rig rig;
    const int counter = rig.counter(100);
    rig.node(counter).count = rig.setting(3L);
    const int slow = rig.add({.name = "slow", .inputs = {port_of("in")}, .outputs = {port_of("out")}},
                             [&](udop_call* call) {
                                 if (call->firing == 1 && call->iteration == 5) look(*sites[0], *sites[1]);
                                 element(call->outputs[0]) = 0;
                                 return 0;
                             });
    rig.loop(slow, slow + 1, 10);
    rig.connect({counter, 0}, {slow, 0});
    rig.record({slow, 0});
    rig.program.hosts.assign(2, "localhost");
    rig.program.stages[slow].workers = {{1}};
    const Outcome outcome = rig.run([&](int host, HostServices& services) {
        services.on_site = [&sites, host](const Site* site) { sites.at(host) = site; };
    });
    EXPECT_EQ(outcome.failure, "");
}

TEST(Gauges, TellHowFarALoopHasCome) {
    look_in_mid_run([](const Site&, const Site& site) {
        const Meter meter = site.gauges.pulse().meters.at(0);
        EXPECT_EQ(meter.name, "loop0");
        EXPECT_EQ(meter.done, 1.5);
        EXPECT_EQ(meter.total, 3);
        EXPECT_EQ(site.gauges.long_loop(3600), std::nullopt);
        EXPECT_EQ(site.gauges.long_loop(0), "loop0");
    });
}

TEST(Waits, SayWhoWaitsForWhom) {
    look_in_mid_run([](const Site& first, const Site& second) {
        EXPECT_THAT(describe_waits(second), HasSubstr("'slow' is in its kernel, in firing 1\n"));
        while (describe_waits(first).find("'sink' waits for a token from 'slow' on host 1\n") ==
               std::string::npos)
            std::this_thread::yield();
    });
}

}  // namespace
}  // namespace udop
