#include "cltrace/analysis/width.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace udop::cltrace {
namespace {

TEST(Width, AgreesWithTryingEverySet) {
    constexpr int size = 10;
    std::mt19937 random(1);
    for (int round = 0; round < 300; round++) {
        std::vector<bool> is_counted;
        std::vector<std::pair<int, int>> arcs;
        std::vector<unsigned> ancestors(size);
        for (int to = 0; to < size; to++) {
            is_counted.push_back(random() % 4 != 0);
            for (int from = 0; from < to; from++) {
                if (random() % 4 != 0) continue;
                arcs.emplace_back(from, to);
                ancestors[to] |= ancestors[from] | 1U << from;
            }
        }
        int widest = 0;
        for (unsigned set = 0; set < 1U << size; set++) {
            bool is_free = true;
            for (int vertex = 0; vertex < size; vertex++)
                is_free &= (set >> vertex & 1) == 0 || (is_counted[vertex] && (ancestors[vertex] & set) == 0);
            if (is_free) widest = std::max(widest, std::popcount(set));
        }
        ASSERT_EQ(width_of(is_counted, arcs), widest) << round;
    }
}

}  // namespace
}  // namespace udop::cltrace
