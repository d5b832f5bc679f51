#include <gmock/gmock.h>

#include <array>
#include <cstdio>
#include <thread>

#include "base/error.hpp"
#include "base/straight_runs.hpp"
#include "runtime/relay.hpp"
#include "runtime/rig_testing.hpp"
#include "runtime/waits.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Enough for timed firings to give way to untimed ones, and for queues to grow.
constexpr long many = 6000;

enum class Spread { one_core, two_threads, two_hosts };

/// Each test runs with all nodes on one core, and with every other pair of them elsewhere.
class Straight : public testing::TestWithParam<Spread> {
public:
    Outcome run(const Oversight& oversight = {}) {
        const bool on_hosts = GetParam() == Spread::two_hosts;
        rig.program.hosts.assign(on_hosts ? 2 : 1, "localhost");
        for (int node = 0; node < std::ssize(rig.kernels); node++) {
            const int place = GetParam() == Spread::one_core ? 0 : (node + 1) / 2 % 2;
            rig.program.stages[node].workers = {on_hosts ? Worker{place, 0} : Worker{0, place}};
        }
        return rig.run(oversight);
    }

    int source(const Rig::Fire& fire) {
        return rig.add({.name = "source", .outputs = {port_of("out")}, .stream = true},
                       [fire](udop_call* call) {
                           element(call->outputs[0]) = call->firing;
                           return fire(call);
                       });
    }

    int follow(int node, const std::string& name,
               const std::function<long(long)>& function = std::identity()) {
        const int next = rig.map(name, function);
        rig.connect({node, 0}, {next, 0});
        return next;
    }

    int sink(int node, const Rig::Fire& fire) {
        const int last = rig.add({.name = "sink", .inputs = {port_of("in")}}, fire);
        rig.connect({node, 0}, {last, 0});
        return last;
    }

    Rig rig;
};

std::string spread_name(const testing::TestParamInfo<Spread>& test) {
    return std::array{"Core", "Threads", "Hosts"}.at(test.index);
}

INSTANTIATE_TEST_SUITE_P(Spreads, Straight,
                         testing::Values(Spread::one_core, Spread::two_threads, Spread::two_hosts),
                         spread_name);

TEST_P(Straight, LabelsAndGapsKeepTheirPlaces) {
    const int first = source([](udop_call* call) {
        if (call->firing % 3 == 0) std::snprintf(call->label, UDOP_LABEL_SIZE, "token %ld", call->firing);
        return call->firing < many ? 0 : UDOP_END;
    });
    rig.program.stages[first].writes_label = true;
    const int sieve = follow(first, "sieve", [](long n) { return n % 7 == 0 ? -1 : n; });
    const int twice = follow(sieve, "twice", [](long n) { return 2 * n; });
    using Seen = std::tuple<long, long, std::string>;
    std::vector<Seen> seen, expected;
    sink(twice, [&](udop_call* call) {
        seen.emplace_back(call->firing, element(call->inputs[0]), call->label);
        return 0;
    });
    for (long n = 0; n < many; n++)
        if (n % 7 != 0) expected.emplace_back(n, 2 * n, n % 3 == 0 ? "token " + std::to_string(n) : "");

    const Timings timings = run().timings;
    EXPECT_EQ(seen, expected);
    EXPECT_EQ(timings.stages[sieve].firings, many);
    EXPECT_EQ(timings.stages[twice].firings, std::ssize(expected));
    EXPECT_GT(timings.stages[twice].seconds, 0);
}

TEST_P(Straight, ACycleRepeatsItsDelayedTokenForAGap) {
    constexpr long delay = 3;
    const long length = GetParam() == Spread::one_core ? many : 200;  // Each way round wakes a thread.
    const int counter = rig.counter(length);
    const int add = rig.plus("add");
    const int fold = follow(add, "fold", [](long n) { return n % 5 == 0 ? -1 : n % 1000; });
    const int copy = follow(fold, "copy");
    rig.connect({counter, 0}, {add, 0});
    Link& feedback = rig.connect({copy, 0}, {add, 1});
    feedback.delay = feedback.capacity = delay;
    feedback.initial = rig.setting(7L);
    const auto& recorded = rig.record({copy, 0});

    Numbers fed_back(delay, 7), expected;
    for (long n = 0; n < length; n++) {
        const long sum = n + fed_back[n];
        fed_back.push_back(sum % 5 == 0 ? fed_back[n] : sum % 1000);
        if (sum % 5 != 0) expected.push_back(sum % 1000);
    }
    ASSERT_EQ(run().failure, "");
    EXPECT_EQ(recorded, scalars(expected));
}

// The source would wait for ever if a token waited for the next one.
TEST_P(Straight, NoTokenWaitsForABatchToFill) {
    std::atomic<long> seen = 0;
    const int first = source([&](udop_call* call) {
        const bool pauses = call->firing < 10 || call->firing % 997 < 2 || call->firing == many;
        while (pauses && seen < call->firing) std::this_thread::yield();
        return call->firing < many ? 0 : UDOP_END;
    });
    sink(follow(first, "copy"), [&](udop_call*) { return ++seen > 0 ? 0 : -1; });
    EXPECT_EQ(run().failure, "");
    EXPECT_EQ(seen, many);
}

TEST(Bundles, KeepTheOrderOfAnyNodesTokensAndHoldNoneBack) {
    Rig rig;
    std::atomic<long> seen = 0;
    const int source =
        rig.add({.name = "source", .outputs = {port_of("out")}, .stream = true}, [&](udop_call* call) {
            while (call->firing % 500 == 0 && seen < call->firing) std::this_thread::yield();
            element(call->outputs[0]) = call->firing;
            return call->firing < many ? 0 : UDOP_END;
        });
    const int take = rig.builtin(Builtin::take, {{"n", endless}});
    const int sink = rig.add({.name = "sink", .inputs = {port_of("in")}},
                             [&](udop_call* call) { return element(call->inputs[0]) == seen++ ? 0 : -1; });
    rig.connect({source, 0}, {take, 0});
    rig.connect({take, 0}, {sink, 0});
    rig.program.hosts.assign(2, "localhost");
    rig.program.stages[take].workers = rig.program.stages[sink].workers = {{1, 0}};
    EXPECT_EQ(rig.run().failure, "");
    EXPECT_EQ(seen, many);
}

TEST_P(Straight, ASourceStaysWithinAQueueOfItsSinkAndSendsFewHeaders) {
    std::atomic<long> made = 0;
    long furthest = 0;
    const int first = source([&](udop_call*) { return ++made > 10 * many ? UDOP_END : 0; });
    sink(first, [&](udop_call* call) {
        furthest = std::max(furthest, made - call->firing);
        return 0;
    });
    const Timings timings = run().timings;
    EXPECT_LE(furthest, GetParam() == Spread::one_core ? 1 : 2 * Allowance::longest_belt);
    constexpr long bytes_of_a_lone_token = 192;
    EXPECT_LT(timings.bytes_between_hosts, 10 * many * bytes_of_a_lone_token / 2);
}

TEST_P(Straight, AFailureNamesItsNodeAndFiring) {
    const int weak = follow(follow(rig.counter(endless), "before"), "weak");
    rig.record({follow(weak, "after"), 0});
    rig.kernels[weak].fire = [](udop_call* call) { return call->firing == many ? -3 : 0; };
    EXPECT_EQ(run().failure, "node 'weak' failed in firing 6000: kernel weak_kernel returned -3");
    rig.kernels[weak].fire = [](udop_call* call) { return call->firing < many ? 0 : throw Error("no luck"); };
    EXPECT_EQ(run().failure, "node 'weak' failed in firing 6000: no luck");
}

TEST_P(Straight, ADrainLosesNoTokenAndFinishesNodesInOrder) {
    Drain drain;
    const int first = source([&](udop_call* call) {
        if (call->firing == many) drain.request();
        return 0;
    });
    const auto& recorded = rig.record({follow(follow(first, "one"), "two"), 0});
    std::vector<int> finished;
    for (int node = 0; node < std::ssize(rig.kernels); node++) {
        rig.kernels[node].finish = [&finished, node](udop_call*) {
            finished.push_back(node);
            return 0;
        };
    }
    ASSERT_EQ(run([&](int, HostServices& services) { services.drain = &drain; }).failure, "");
    EXPECT_EQ(std::ssize(recorded), many + 1);
    EXPECT_THAT(finished, ElementsAre(0, 1, 2, 3));
}

TEST_P(Straight, AJoinEndsWithItsShorterInputAndStopsTheOther) {
    const int endless_side = follow(rig.counter(endless), "copy");
    const int short_side = rig.counter(many);
    const int add = rig.plus("add");
    rig.connect({endless_side, 0}, {add, 0});
    rig.connect({short_side, 0}, {add, 1});
    const auto& recorded = rig.record({add, 0});
    ASSERT_EQ(run().failure, "");
    ASSERT_EQ(std::ssize(recorded), many);
    EXPECT_EQ(recorded.back(), Numbers{2 * (many - 1)});
}

TEST_P(Straight, WaitsSayWhoIsHeldUpByAKernel) {
    std::array<std::atomic<const Site*>, 2> sites{};
    std::string waits;
    const int stuck = follow(rig.counter(100), "stuck", [&](long n) {
        while (n == 0 && waits.find("'counter' waits") == std::string::npos) {
            waits.clear();
            for (const auto& site : sites)
                if (site != nullptr) waits += describe_waits(*site);
        }
        return n;
    });
    rig.record({stuck, 0});
    run([&](int host, HostServices& services) {
        services.on_site = [&sites, host](const Site* site) { sites.at(host) = site; };
    });
    EXPECT_THAT(waits, HasSubstr("'stuck' is in its kernel, in firing 0\n"));
    EXPECT_THAT(waits, HasSubstr("'counter' waits for 'stuck'"));
    EXPECT_THAT(waits, HasSubstr("'sink' waits for a token from 'stuck'"));
}

std::vector<std::string> run_names(const Rig& rig) {
    std::vector<std::string> names;
    for (const StraightRun& run : straight_runs(rig.program)) names.push_back(name_of(run, rig.program.flow));
    return names;
}

TEST(StraightRuns, GoRoundACycleAndStopAtWhatMustWait) {
    Rig rig;
    const int counter = rig.counter(1);
    const int add = rig.plus("add");
    const int back = rig.map("back", std::identity());
    rig.connect({counter, 0}, {add, 0});
    rig.connect({add, 0}, {back, 0});
    rig.connect({back, 0}, {add, 1}).delay = 1;
    rig.record({add, 0});
    EXPECT_THAT(run_names(rig), ElementsAre("counter, add, back, sink"));
    rig.program.stages[back].workers = {{0, 1}};
    EXPECT_THAT(run_names(rig), ElementsAre("counter", "add, sink", "back"));
    rig.program.stages[back].workers = {{0, 0}, {0, 1}};
    EXPECT_THAT(run_names(rig), ElementsAre("counter", "add, sink"));
}

TEST(StraightRuns, UseGeneratedCodeOnlyIfItIsForTheSameNodes) {
    static long relayed = 0;
    const auto relay_both = [](const Relay& relay) {
        relayed++;
        return relay.call(0) && relay.call(1);
    };
    Rig rig;
    long sum = 0;
    // Timed firings do without the generated code, and how many those are depends on the machine.
    const int source =
        rig.add({.name = "source", .outputs = {port_of("out")}, .stream = true}, [](udop_call* call) {
            element(call->outputs[0]) = 1;
            return relayed < 100 ? 0 : UDOP_END;
        });
    const int sink = rig.add({.name = "sink", .inputs = {port_of("in")}}, [&](udop_call* call) {
        sum += element(call->inputs[0]);
        return 0;
    });
    rig.connect({source, 0}, {sink, 0});
    const std::array runs{LinkedRun{"source, other", nullptr}, LinkedRun{"source, sink", relay_both}};
    const Outcome outcome = rig.run([&](int, HostServices& services) { services.runs = runs; });
    EXPECT_EQ(relayed, 100);
    EXPECT_EQ(sum, outcome.timings.stages[source].firings);
}

}  // namespace
}  // namespace udop
