#include "editor/document/auto_layout.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <stdexcept>

namespace udop::editor {
namespace {

/// A graph under construction, and what its picture looks like.
struct Drawing {
    std::vector<LayoutBox> boxes;
    std::vector<LayoutArc> arcs;
    std::vector<Spot> spots;

    explicit Drawing(int count) {
        for (int i = 0; i < count; i++) boxes.push_back({150.0 + i * 37 % 70, 110.0 + i * 53 % 110});
    }

    LayoutArc& join(int from, int to, int from_port = 0, int to_port = 0) {
        return arcs.emplace_back(LayoutArc{from, to, 40.0 + 20 * from_port, 40.0 + 20 * to_port});
    }

    void draw() { spots = lay_out(boxes, arcs); }

    [[nodiscard]] Spot far_corner(int box) const {
        return {spots[box].x + boxes[box].width, spots[box].y + boxes[box].height};
    }
    [[nodiscard]] Spot start(const LayoutArc& arc) const {
        return {far_corner(arc.from).x, spots[arc.from].y + arc.from_y};
    }
    [[nodiscard]] Spot end(const LayoutArc& arc) const {
        return {spots[arc.to].x, spots[arc.to].y + arc.to_y};
    }
    [[nodiscard]] double width(const LayoutArc& arc) const { return end(arc).x - start(arc).x; }

    [[nodiscard]] std::vector<int> backward_arcs() const {
        std::vector<int> found;
        for (int i = 0; i < std::ssize(arcs); i++)
            if (width(arcs[i]) < 70) found.push_back(i);
        return found;
    }

    [[nodiscard]] int crowded_pairs() const {
        const auto is_before = [&](int a, int b) {
            return far_corner(a).x + 29 < spots[b].x || far_corner(a).y + 29 < spots[b].y;
        };
        int count = 0;
        for (int a = 0; a < std::ssize(boxes); a++)
            for (int b = 0; b < a; b++)
                if (!is_before(a, b) && !is_before(b, a)) count++;
        return count;
    }

    [[nodiscard]] std::vector<Spot> curve(const LayoutArc& arc) const {
        std::vector<Spot> points;
        for (int i = 1; i < 50; i++) {
            const double t = i / 50.0;
            points.push_back({start(arc).x + width(arc) * (1.5 * t * (1 - t) + t * t * t),
                              start(arc).y + (end(arc).y - start(arc).y) * t * t * (3 - 2 * t)});
        }
        return points;
    }

    [[nodiscard]] int crossings() const {
        int count = 0;
        for (const LayoutArc& a : arcs) {
            for (const LayoutArc& b : arcs) {
                if (&a >= &b || start(a).x >= end(b).x || start(b).x >= end(a).x) continue;
                const std::vector<Spot> other = curve(b);
                std::set<bool> sides;
                for (const Spot& point : curve(a)) {
                    const auto next = std::ranges::lower_bound(other, point.x, {}, &Spot::x);
                    if (next == other.begin() || next == other.end()) continue;
                    const Spot& last = *std::prev(next);
                    sides.insert(point.y <
                                 std::lerp(last.y, next->y, (point.x - last.x) / (next->x - last.x)));
                }
                if (sides.size() > 1) count++;
            }
        }
        return count;
    }

    [[nodiscard]] bool runs_behind_a_box(const LayoutArc& arc) const {
        for (const auto [x, y] : curve(arc))
            for (int box = 0; box < std::ssize(boxes); box++)
                if (x > spots[box].x && x < far_corner(box).x && y > spots[box].y && y < far_corner(box).y)
                    return true;
        return false;
    }
};

TEST(AutoLayout, TakesNoBoxesButNoArcWithoutOne) {
    EXPECT_TRUE(lay_out({}, {}).empty());
    EXPECT_THROW(lay_out({{100, 50}}, {{0, 1}}), std::out_of_range);
}

TEST(AutoLayout, AChainIsStraightAndHasRoomForLabels) {
    Drawing graph(6);
    for (int i = 5; i > 0; i--) graph.join(i, i - 1, i % 3, i % 2).label_width = 40.0 * i;
    graph.draw();
    for (const LayoutArc& arc : graph.arcs) {
        EXPECT_EQ(graph.start(arc).y, graph.end(arc).y);
        EXPECT_GE(graph.width(arc), std::max(70.0, arc.label_width));
    }
}

TEST(AutoLayout, StraightensMostOfABundle) {
    Drawing graph(2);
    for (int port = 0; port < 3; port++) graph.join(0, 1, port, port + 1);
    graph.join(0, 1, 3, 0);
    graph.draw();
    EXPECT_EQ(graph.spots[0].y, graph.spots[1].y + 20);
}

TEST(AutoLayout, TurnsOneArcOfACycleAndPrefersADelayedOne) {
    Drawing graph(5);
    graph.join(4, 1).delayed = true;  // In no cycle.
    for (int i = 0; i < 4; i++) graph.join(i, (i + 1) % 4);
    graph.draw();
    EXPECT_EQ(graph.backward_arcs(), std::vector{1});
    graph.arcs[3].delayed = true;
    graph.join(2, 2);
    graph.draw();
    EXPECT_EQ(graph.backward_arcs(), (std::vector{3, 5}));
    graph.arcs[2].delayed = true;
    graph.draw();
    EXPECT_EQ(graph.backward_arcs().size(), 2);
}

TEST(AutoLayout, PullsSourcesUpToTheirConsumers) {
    Drawing graph(9);
    for (int i = 0; i < 5; i++) graph.join(i, i + 1);
    graph.join(6, 8);
    graph.join(7, 8, 0, 1);
    graph.join(8, 5, 0, 1);
    graph.draw();
    for (const LayoutArc& arc : graph.arcs) EXPECT_LT(graph.width(arc), 200);
}

TEST(AutoLayout, OrdersBranchesByTheirPorts) {
    Drawing graph(10);
    for (int port = 0; const int branch : {4, 2, 8, 6}) {
        graph.join(0, branch, port);
        graph.join(branch, branch + 1);
        graph.join(branch + 1, 1, 0, port++);
    }
    graph.draw();
    EXPECT_EQ(graph.crossings(), 0);
}

TEST(AutoLayout, TreesHaveNoCrossings) {
    for (const bool fans_out : {true, false}) {
        Drawing graph(40);
        const auto scrambled = [](int box) { return box * 17 % 40; };
        for (int i = 1; i < 40; i++) {
            if (fans_out)
                graph.join(scrambled((i - 1) / 3), scrambled(i), i % 3, 0);
            else
                graph.join(scrambled(i), scrambled((i - 1) / 3), 0, i % 3);
        }
        graph.draw();
        EXPECT_EQ(graph.crossings(), 0);
    }
}

TEST(AutoLayout, LongWiresPassBesideTheBoxesOfAVCycle) {
    Drawing graph(9);
    for (int i = 0; i < 8; i++) graph.join(i, i + 1, 2, 2);
    for (int i = 0; i < 4; i++) graph.join(i, 8 - i);
    graph.join(1, 4, 1, 1);
    graph.draw();
    for (const LayoutArc& arc : graph.arcs)
        EXPECT_FALSE(graph.runs_behind_a_box(arc)) << arc.from << " to " << arc.to;
}

TEST(AutoLayout, LongWiresToOneBoxPassAChainOnTheSameSide) {
    Drawing graph(9);
    for (int i = 1; i < 8; i++) graph.join(i, i + 1, 0, 1);
    graph.join(0, 1);
    graph.join(0, 8, 0, 0);
    graph.join(1, 8, 2, 2);
    graph.draw();
    for (const LayoutArc& arc : graph.arcs) EXPECT_FALSE(graph.runs_behind_a_box(arc));
}

TEST(AutoLayout, BranchesOfUnequalLengthStayInOrder) {
    Drawing graph(10);
    for (int port = 0, box = 2; const int length : {2, 1, 3, 2}) {
        graph.join(0, box, port);
        for (int i = 1; i < length; i++, box++) graph.join(box, box + 1);
        graph.join(box++, 1, 0, port++);
    }
    graph.draw();
    EXPECT_EQ(graph.crossings(), 0);
    for (const LayoutArc& arc : graph.arcs) EXPECT_FALSE(graph.runs_behind_a_box(arc));
}

TEST(AutoLayout, StacksAFewPartsAndPacksMany) {
    Drawing chains(8);
    for (const int i : {0, 1, 2, 4, 5, 6}) chains.join(i, i + 1);
    chains.draw();
    EXPECT_EQ(chains.spots[0].x, chains.spots[4].x);
    EXPECT_EQ(chains.crowded_pairs(), 0);

    Drawing loose(100);
    loose.draw();
    EXPECT_EQ(loose.crowded_pairs(), 0);
    const double width = std::ranges::max(loose.spots, {}, &Spot::x).x;
    EXPECT_NEAR(width / std::ranges::max(loose.spots, {}, &Spot::y).y, 1.5, 0.5);
}

TEST(AutoLayout, RandomGraphsRunForwardsWithoutOverlapAndAlwaysAlike) {
    for (unsigned seed = 0; seed < 60; seed++) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
        const int count = seed < 3 ? 1000 : 1 + below(40);
        Drawing graph(count);
        const bool delays_every_cycle = seed % 3 != 0;
        for (int n = seed < 3 ? 2000 : below(3 * count); n > 0; n--) {
            const int from = below(count);
            const int to = below(count);
            const int port = below(4);
            graph.join(from, to, port, below(4)).delayed = delays_every_cycle && from >= to;
        }
        graph.draw();
        EXPECT_EQ(graph.crowded_pairs(), 0);
        EXPECT_EQ(graph.spots, lay_out(graph.boxes, graph.arcs));
        for (const int arc : graph.backward_arcs()) EXPECT_EQ(graph.arcs[arc].delayed, delays_every_cycle);
    }
}

}  // namespace
}  // namespace udop::editor
