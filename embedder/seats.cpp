#include "embedder/seats.hpp"

#include <map>
#include <set>

namespace udop {

CoreSeats::CoreSeats(const Hardware& hardware, const Schedule& schedule)
    : hardware_(hardware), schedule_(schedule), numbers_(schedule.workers.size()) {
    std::map<long, int> seat_of_core;
    std::map<long, int> seat_of_gpu;
    for (int node = 0; node < std::ssize(numbers_); node++) {
        for (const Worker& worker : schedule.workers[node]) {
            const int number =
                seat_of_core.try_emplace(hardware.core_index(worker), seats_.size()).first->second;
            if (number == std::ssize(seats_)) seats_.push_back({worker});
            numbers_[node].push_back(number);
            Seat& seat = seats_[number];
            if (seat.nodes.empty() || seat.nodes.back() != node) seat.nodes.push_back(node);
            seat.is_fixed |=
                schedule.choices[node].pattern.hybrid.has_value();  // Its cores stay beside its GPUs.
            if (worker.gpu == none) continue;
            // A GPU can go along only with one core that has no other.
            seat.is_fixed |= seat.place.gpu != none && seat.place.gpu != worker.gpu;
            seat.place.gpu = worker.gpu;
            const int first = seat_of_gpu.try_emplace(hardware.gpu_index(worker), number).first->second;
            if (first != number) seat.is_fixed = seats_[first].is_fixed = true;
        }
    }
    taken_ = static_cast<int>(seats_.size());
    add_idle_cores();
}

void CoreSeats::add_idle_cores() {
    constexpr int most_for_each_host = 16;
    std::map<int, std::set<int>> busy_cores;
    for (const Seat& seat : seats_) busy_cores[seat.place.host].insert(seat.place.core);
    for (const auto& [host, busy] : busy_cores) {
        for (int core = 0, added = 0; core < hardware_.hosts[host].cores() && added < most_for_each_host;
             core++) {
            if (busy.contains(core)) continue;
            seats_.push_back({{host, core}});
            added++;
        }
    }
}

std::vector<int> CoreSeats::hosts() const {
    std::vector<int> hosts;
    hosts.reserve(seats_.size());
    for (const Seat& seat : seats_) hosts.push_back(seat.place.host);
    return hosts;
}

bool CoreSeats::may_move(int from, int to) const {
    const Seat& old_seat = seats_[from];
    const Seat& new_seat = seats_[to];
    if (old_seat.is_fixed || new_seat.is_fixed ||
        (old_seat.place.gpu == none) != (new_seat.place.gpu == none))
        return false;
    const std::size_t old_group = hardware_.hosts[old_seat.place.host].group_index;
    const std::size_t new_group = hardware_.hosts[new_seat.place.host].group_index;
    return old_group == new_group || std::ranges::all_of(old_seat.nodes, [&](int node) {
               return schedule_.choices[node].seconds_on(new_group) <=
                      schedule_.choices[node].seconds_on(old_group);
           });
}

Schedule CoreSeats::moved(const std::vector<int>& places) const {
    if (std::ranges::is_sorted(places) && places.back() == taken_ - 1) return schedule_;
    std::vector<int> in_order = places;
    std::ranges::sort(in_order, {}, [&](int seat) { return seats_[seat].place; });
    std::vector<int> cores(seats_.size());
    for (std::size_t index = 1; index < in_order.size(); index++)
        if (seats_[in_order[index]].place.host == seats_[in_order[index - 1]].place.host)
            cores[in_order[index]] = cores[in_order[index - 1]] + 1;

    Schedule schedule = schedule_;
    for (std::size_t node = 0; node < numbers_.size(); node++) {
        for (std::size_t index = 0; index < numbers_[node].size(); index++) {
            const int seat = places[numbers_[node][index]];
            Worker& worker = schedule.workers[node][index];
            worker.host = seats_[seat].place.host;
            worker.core = cores[seat];
            if (worker.gpu != none && seat != numbers_[node][index]) worker.gpu = seats_[seat].place.gpu;
        }
    }
    return schedule;
}

}  // namespace udop
