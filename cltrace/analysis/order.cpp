#include "cltrace/analysis/order.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace udop::cltrace {

Order::Order(const History& history)
    : commands_(history.commands),
      queues_(history.queues),
      before_(commands_.size()),
      completed_by_(commands_.size()),
      known_over_at_(commands_.size(), never),
      released_at_(commands_.size()),
      visited_(commands_.size()) {
    std::iota(released_at_.begin(), released_at_.end(), 0);
    link_queues();
    follow_host();
}

void Order::link_queues() {
    struct State {
        int gate = none;        ///< Everything later waits for it.
        std::vector<int> open;  ///< Enough to stand for everything earlier.
    };
    std::vector<State> states(queues_.size());
    for (int index = 0; index < std::ssize(commands_); index++) {
        const Command& command = commands_[index];
        std::vector<int>& before = before_[index] = command.waits;
        if (command.operation == Operation::signal)
            for (const int event : command.waits) released_at_[event] = index;
        if (command.queue == none) continue;
        State& state = states[command.queue];
        if (state.gate != none) before.push_back(state.gate);
        const bool gathers = command.waits.empty() && (command.operation == Operation::finish ||
                                                       command.operation == Operation::marker ||
                                                       command.operation == Operation::barrier);
        if (gathers) {
            before.insert(before.end(), state.open.begin(), state.open.end());
            state.open.clear();
        }
        state.open.push_back(index);
        if (queues_[command.queue].is_in_order) state.open.clear();
        if (queues_[command.queue].is_in_order || command.operation == Operation::barrier) state.gate = index;
    }
}

void Order::follow_host() {
    std::vector<int> waits;
    for (int index = 0; index < std::ssize(commands_); index++)
        if (const Operation operation = commands_[index].operation;
            commands_[index].is_blocking || operation == Operation::seen || operation == Operation::create ||
            operation == Operation::sample)
            waits.push_back(index);
    std::ranges::stable_sort(waits, {}, [&](int index) { return commands_[index].until; });
    for (const int wait : waits)
        for (std::vector<int> open{wait}; !open.empty();) {
            const int index = open.back();
            open.pop_back();
            if (known_over_at_[index] != never) continue;
            known_over_at_[index] = commands_[wait].until;
            if (index != wait) completed_by_[wait].push_back(index);
            open.insert(open.end(), before_[index].begin(), before_[index].end());
        }
}

bool Order::search(int earlier, int later, bool heeds_host) const {
    constexpr int most_steps = 4096;
    const int queue = commands_[earlier].queue;
    const bool is_in_order = queue != none && queues_[queue].is_in_order;
    searches_++;
    std::vector<int> open{later};
    for (int steps = 0; !open.empty(); steps++) {
        const int index = open.back();
        open.pop_back();
        if (index == earlier || (heeds_host && released_at_[index] >= known_over_at_[earlier]) ||
            (is_in_order && index > earlier && commands_[index].queue == queue))
            return true;
        if (steps + std::ssize(before_[index]) > most_steps) return heeds_host;
        for (const int next : before_[index])
            if ((next >= earlier || released_at_[next] != next) &&
                std::exchange(visited_[next], searches_) != searches_)
                open.push_back(next);
    }
    return false;
}

}  // namespace udop::cltrace
