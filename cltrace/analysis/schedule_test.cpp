#include "cltrace/analysis/schedule.hpp"

#include <gmock/gmock.h>

namespace udop::cltrace {
namespace {
using testing::ElementsAre;

const History ten_tasks{.commands =
                            std::vector(10, Command{.operation = Operation::launch, .seconds = 0.016})};

TEST(Split, SharesTenTasksBetweenUnequalDevices) {
    const Split split = find_split(ten_tasks, {}, {16, 21});
    EXPECT_THAT(split.launches, ElementsAre(6, 4));
    EXPECT_NEAR(split.speedup, 1.67, 0.005);
}

TEST(Split, KeepsAChainOnTheFastestDevice) {
    std::vector<Dependence> chain;
    for (int index = 1; index < 10; index++) chain.push_back({index - 1, index, Hazard::read_after_write, 0});
    EXPECT_THAT(find_split(ten_tasks, chain, {2, 1}).launches, ElementsAre(0, 10));
    EXPECT_EQ(find_critical_path(ten_tasks, chain).commands.size(), 10);
    chain[3].hazard = Hazard::write_after_read;
    EXPECT_THAT(find_critical_path(ten_tasks, chain).commands, ElementsAre(4, 5, 6, 7, 8, 9));
}

}  // namespace
}  // namespace udop::cltrace
