#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "model/planning/fused_costs.hpp"
#include "model/planning/planning_testing.hpp"
#include "profiler/database.hpp"
#include "profiler/tiling_probes.hpp"

namespace udop {
namespace {

/// Himeno's, at size L.
TilingSpace volume(TilingRequest pin = {}) {
    return {.range = {0, 1, pin.depth.value_or(64), std::move(pin)},
            .grid = {{256, 256, 512}, {1, 1, 1}, 56},
            .workers = 2,
            .lineups = 3};
}

/// Of the untiled time, the last kernel takes `least` at depth 8 in columns of 1 x 8 x all, and more elsewhere.
double valley(std::size_t lineup, const std::optional<Tiling>& tiling, double least = 0.4) {
    if (!tiling) return 1;
    const auto off = [](long value, double best) {
        return std::abs(std::log2(static_cast<double>(value) / best));
    };
    const Point& tile = tiling->tile;
    const double distance = off(tiling->depth, 8) + off(tile[0], 1) + off(tile[1] == 0 ? 256 : tile[1], 8) +
                            off(tile[2] == 0 ? 512 : tile[2], 512);
    return least * (lineup == 2 ? 1 : 1.5) * (1 + distance / 4);
}

TilingTime in_the_valley(std::size_t lineup, const std::optional<Tiling>& tiling) {
    return {valley(lineup, tiling), 0.1};
}

TEST(TilingSearch, FindsTheBestKernelDepthAndTile) {
    const FoundTiling found = search_tiling(volume(), in_the_valley, 20);
    EXPECT_EQ(found.lineup, 2);
    EXPECT_EQ(found.tiling, (Tiling{8, {1, 8, 0}}));
    EXPECT_DOUBLE_EQ(found.ratio, 0.4);
}

TEST(TilingSearch, VariesOnlyWhatIsNotPinned) {
    EXPECT_EQ(search_tiling(volume({.depth = 3}), in_the_valley, 20).tiling, (Tiling{3, {1, 8, 0}}));
    EXPECT_EQ(search_tiling(volume({.tile = Point{2, 5, 0}}), in_the_valley, 20).tiling,
              (Tiling{8, {2, 5, 0}}));
}

TEST(TilingSearch, KeepsToItsBudget) {
    const auto trials_of = [](double seconds) {
        int trials = 0;
        const auto timer = [&](std::size_t lineup, const std::optional<Tiling>& tiling) {
            trials++;
            return TilingTime{valley(lineup, tiling), seconds};
        };
        search_tiling(volume(), timer, 20);
        return trials;
    };
    EXPECT_LE(trials_of(1), 25);
    EXPECT_EQ(trials_of(100), 6);
}

TEST(TilingSearch, IsNotMisledByTrialsThatOtherProgramsSlow) {
    constexpr int searches = 100;
    int false_gains = 0, missed_gains = 0;
    for (int seed = 0; seed < searches; seed++) {
        std::mt19937 random(seed);
        const auto ratio_with = [&](double least) {
            const auto timer = [&](std::size_t lineup, const std::optional<Tiling>& tiling) {
                return TilingTime{valley(lineup, tiling, least) * (random() % 4 == 0 ? 1.5 : 1), 0.1};
            };
            return search_tiling(volume(), timer, 20).ratio;
        };
        false_gains += ratio_with(1) < worthwhile_ratio ? 1 : 0;
        missed_gains += ratio_with(0.4) < worthwhile_ratio ? 0 : 1;
    }
    EXPECT_LE(false_gains, 1);
    EXPECT_EQ(missed_gains, 0);
}

TEST(TilingSearch, TriesAgainWhatItTriedInABusySpell) {
    constexpr std::size_t calm_trials = 3, busy_trials = 3;
    std::vector<Tiling> tried;
    const auto timer = [&](std::size_t lineup, const std::optional<Tiling>& tiling) {
        if (tiling) tried.push_back(*tiling);
        const bool is_busy = tried.size() > calm_trials && tried.size() <= calm_trials + busy_trials;
        return TilingTime{valley(lineup, tiling) * (is_busy ? 3 : 1), 0.1};
    };
    EXPECT_EQ(search_tiling(volume(), timer, 20).tiling, (Tiling{8, {1, 8, 0}}));
    EXPECT_GT(std::ranges::count(tried, tried.at(calm_trials + 1)), 1);
}

TEST(TilingSearch, KeepsAGainThoughItsLastTrialsAreHeldUp) {
    int trials = 0;
    const auto timer = [&](std::size_t lineup, const std::optional<Tiling>& tiling) {
        trials++;
        return TilingTime{valley(lineup, tiling) * (tiling && trials > 12 ? 3 : 1), 1};
    };
    EXPECT_LT(search_tiling(volume(), timer, 20).ratio, 0.7);
}

TEST(TilingSearch, LeavesNoWorkerIdle) {
    const auto wider_is_faster = [](std::size_t, const std::optional<Tiling>& tiling) {
        const auto extent = [&](int axis) {
            return tiling && tiling->tile[axis] > 0 ? tiling->tile[axis] : 1024;
        };
        return TilingTime{1 / static_cast<double>(extent(1) * extent(2)), 0.1};
    };
    const Tiling found = search_tiling(volume(), wider_is_faster, 20).tiling;
    EXPECT_TRUE(found.tile[1] == 0 || found.tile[1] > 64);
    EXPECT_TRUE(found.tile[1] > 0 || found.tile[2] > 0);
}

TEST(TilingModel, ExpectsAGainOnlyAtTheSpeedOfMemory) {
    const TestGraph graph = TestGraph::solver(256);
    const Fusable solve{1, 2, 64};
    EXPECT_LT(modelled_ratio(graph.app.flow, solve, 4, 0.03, 2), 0.8);
    EXPECT_GT(modelled_ratio(graph.app.flow, solve, 4, 3, 2), 1);
}

TEST(Database, KeepsATiling) {
    const TestFolder folder;
    const StoredTime row{.key = "a", .tiling = StoredTiling{{"blur", "sharpen"}, {4, {1, 16, 0}}, 0.5}};
    ProfileDatabase(folder / "times.db").store({stored_time_from_json(to_json(row))});
    const StoredTime found = ProfileDatabase(folder / "times.db").find("a").value();
    EXPECT_EQ(to_json(found).at("tiling"), to_json(row).at("tiling"));
}

}  // namespace
}  // namespace udop
