#pragma once

#include <optional>
#include <random>
#include <vector>

#include "scheduler/score.hpp"

namespace udop {

/// Makes small random changes to a scorer's schedule. A node's workers keep distinct cores and GPUs, on hosts
/// that can run its kernel. Wide nodes and hybrids stay as they are.
class RandomMoves {
public:
    RandomMoves(const Problem& problem, const Costs& costs, Scorer& scorer);

    [[nodiscard]] long movable_nodes() const { return std::ssize(movable_); }
    /// Puts one change or a few on trial. Gives false if one of them found no room.
    bool propose();
    /// Above 0, and at most 1.
    double fraction();

private:
    using Seats = std::vector<Worker>;

    bool move_once();
    bool move_worker(int node);
    bool follow(int node, int other, bool keeps_pattern);
    bool move_together(int node);
    bool trade_places(int node, int other);
    bool trade_cores(const Worker& a, const Worker& b, bool both_ways);
    bool trade_hosts(int a, int b, bool both_ways);
    template <class Change>
    bool change_all(const Change& change);

    bool seat(int node, const Cost& cost, const Seats& wishes);
    std::optional<Worker> seat_near(Worker wish, const Cost& cost, const Seats& taken);

    int below(long count) { return static_cast<int>(random_() % static_cast<std::size_t>(count)); }
    template <class Item>
    const Item& one_of(const std::vector<Item>& items) {
        return items[below(std::ssize(items))];
    }
    Worker some_seat();
    int some_neighbour(int node);
    [[nodiscard]] const Cost& cost_of(int node) const { return scorer_.schedule().choices[node]; }
    [[nodiscard]] const Seats& seats_of(int node) const { return scorer_.schedule().workers[node]; }

    const Problem& problem_;
    Scorer& scorer_;
    std::vector<std::vector<const Cost*>> options_;  ///< Empty for a node that stays.
    std::vector<int> movable_;
    std::vector<int> first_hosts_;  ///< Of each group.
    std::mt19937_64 random_;        ///< With its default seed, so that plans repeat.
};

}  // namespace udop
