#include "base/box.hpp"

#include <gtest/gtest.h>

#include <random>

namespace udop {
namespace {

bool holds(const Box& box, const Point& at) {
    for (int axis = 0; axis < box.rank(); axis++)
        if (at[axis] < box.begin[axis] || at[axis] >= box.end[axis]) return false;
    return true;
}

/// Some are empty or inside out.
Box random_box(std::mt19937& random, int rank) {
    Box box;
    while (box.rank() < rank) {
        const long begin = std::uniform_int_distribution(-2, 1)(random);
        box.begin.push_back(begin);
        box.end.push_back(begin + std::uniform_int_distribution(-1, 4)(random));
    }
    return box;
}

TEST(Box, AlgebraAgreesWithSetsOfPoints) {
    std::mt19937 random(1);
    for (int round = 0; round < 400; round++) {
        const int rank = round % 4;
        const Box a = random_box(random, rank);
        const Box b = random_box(random, rank);
        SCOPED_TRACE(to_string(a) + " and " + to_string(b));
        const std::vector<Box> rest = subtract(a, b);
        long in_a = 0;
        long only_in_a = 0;
        for_each_point({Point::filled(rank, -2), Point::filled(rank, 5)}, [&](const Point& at) {
            const long expected = holds(a, at) && !holds(b, at) ? 1 : 0;
            in_a += holds(a, at) ? 1 : 0;
            only_in_a += expected;
            EXPECT_EQ(holds(intersect(a, b), at), holds(a, at) && holds(b, at));
            EXPECT_EQ(std::ranges::count_if(rest, [&](const Box& box) { return holds(box, at); }), expected);
        });
        EXPECT_EQ(a.volume(), in_a);
        EXPECT_EQ(b.contains(a), only_in_a == 0);
        EXPECT_TRUE(hull(a, b).contains(a) && hull(a, b).contains(b));
    }
}

TEST(Box, HullAndTranslation) {
    EXPECT_EQ(to_string(hull({{0, 5}, {1, 6}}, {{3, 2}, {4, 3}})), "[0:4][2:6]");
    EXPECT_EQ(to_string(hull({{9}, {9}}, {{1}, {2}})), "[1:2]");
    EXPECT_EQ(to_string(translate({{0, 5}, {1, 6}}, {-1, 2})), "[-1:0][7:8]");
}

TEST(Box, PointsComeInRowMajorOrder) {
    const Point shape{2, 3, 4};
    long index = 0;
    for_each_point(Box::of_shape(shape), [&](const Point& at) { EXPECT_EQ(at, unravel(index++, shape)); });
    EXPECT_EQ(index, 24);
    EXPECT_EQ(unravel(7, shape), (Point{0, 1, 3}));
}

TEST(Box, SharesStartAtTheRoundedDownFraction) {
    for (long extent = 0; extent < 20; extent++)
        for (long parts = 1; parts < 9; parts++)
            for (long part = 0; part <= parts; part++)
                EXPECT_EQ(share_begin(extent, parts, part), part * extent / parts);
    EXPECT_EQ(share_begin(INT64_MAX, 1000, 1000), INT64_MAX);
    EXPECT_EQ(to_string(share_of({10, 7}, {3, 2}, {{1, 0}, {3, 1}})), "[3:10][0:3]");
}

TEST(Box, SizesNeverOverflow) {
    EXPECT_EQ(checked_bytes({3, 5}, 4), 60);
    EXPECT_EQ(checked_bytes({}, 8), 8);
    EXPECT_EQ(checked_bytes({1L << 31, 1L << 31}, 2), std::nullopt);
    EXPECT_EQ(checked_bytes({1L << 62, 1L << 62, 0}, 4), 0);
}

}  // namespace
}  // namespace udop
