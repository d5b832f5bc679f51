#pragma once

#include <vector>

#include "model/planning/hardware.hpp"
#include "model/schedule.hpp"

namespace udop {

/// The cores that a placed schedule uses, each with any GPU of its workers, and after them some idle cores of
/// the same hosts. A seat's workers move together, so they share what they shared before. It refers to both.
class CoreSeats {
public:
    CoreSeats(const Hardware& hardware, const Schedule& schedule);

    [[nodiscard]] int taken() const { return taken_; }
    /// The seat of each worker of each node.
    [[nodiscard]] const std::vector<std::vector<int>>& numbers() const { return numbers_; }
    /// The host of each seat.
    [[nodiscard]] std::vector<int> hosts() const;

    /// Whether the workers that started on one seat would run as well on another.
    [[nodiscard]] bool may_move(int from, int to) const;
    /// The schedule with the workers of each taken seat on `places[seat]`, and no idle core below a busy one.
    [[nodiscard]] Schedule moved(const std::vector<int>& places) const;

private:
    struct Seat {
        Worker place;
        std::vector<int> nodes;
        bool is_fixed = false;
    };

    void add_idle_cores();

    const Hardware& hardware_;
    const Schedule& schedule_;
    std::vector<Seat> seats_;
    std::vector<std::vector<int>> numbers_;
    int taken_ = 0;
};

}  // namespace udop
