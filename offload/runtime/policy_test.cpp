#include "offload/runtime/policy.hpp"

#include <gtest/gtest.h>

namespace udop::offload {
namespace {

constexpr Effort sweep{1e8, 1e7};
constexpr Traffic arrays{200'000'000, 4};

TEST(Policy, LeavesSmallAndNarrowLoopsOnTheCpu) {
    Policy policy(16);
    for (int turn = 0; turn < 100'000; turn++) {
        ASSERT_FALSE(policy.wants_start({1e4, 1e3}));
        ASSERT_FALSE(policy.wants_device({1e9, 2}, {}, {}));
    }
}

TEST(Policy, TakesALargeLoopAtOnce) {
    Policy policy(16);
    EXPECT_TRUE(policy.wants_start({1e11, 1e6}));
    EXPECT_TRUE(policy.wants_device({1e11, 1e6}, arrays, {}));
}

TEST(Policy, KeepsASmallLoopWhereItsArraysAre) {
    EXPECT_TRUE(Policy(16).wants_device({1e4, 1e3}, {}, arrays));
}

TEST(Policy, MovesArraysForARepeatedLoopButEverMoreRarely) {
    Policy policy(16);
    EXPECT_FALSE(policy.wants_device(sweep, arrays, {}));
    int moves = 0;
    for (int turn = 0; turn < 10'000; turn++) moves += policy.wants_device(sweep, arrays, {}) ? 1 : 0;
    EXPECT_GE(moves, 1);
    EXPECT_LE(moves, 10);
}

}  // namespace
}  // namespace udop::offload
