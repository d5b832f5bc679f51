#include "cltrace/analysis/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace udop::cltrace {

CriticalPath find_critical_path(const History& history, const std::vector<Dependence>& dependences) {
    std::vector<double> ends;
    std::vector<int> before(history.size(), none);
    CriticalPath path;
    auto edge = dependences.begin();
    for (int index = 0; index < history.size(); index++) {
        for (; edge != dependences.end() && edge->to == index; ++edge)
            if (edge->is_true() && (before[index] == none || ends[edge->from] > ends[before[index]]))
                before[index] = edge->from;
        ends.push_back(history.commands[index].seconds + (before[index] == none ? 0 : ends[before[index]]));
        path.all_seconds += history.commands[index].seconds;
    }
    if (path.all_seconds == 0) return path;
    const auto last = std::ranges::max_element(ends);
    path.seconds = *last;
    for (int index = static_cast<int>(last - ends.begin()); index != none; index = before[index])
        path.commands.push_back(index);
    std::ranges::reverse(path.commands);
    return path;
}

Split find_split(const History& history, const std::vector<Dependence>& dependences,
                 std::vector<double> slowness) {
    const double first = slowness.front();
    for (double& factor : slowness) factor /= first;
    const auto work_of = [&](int index) {
        return history.commands[index].operation == Operation::launch ? history.commands[index].seconds : 0;
    };
    std::vector<double> after(history.size()), ends(history.size()), free_at(slowness.size());
    for (const Dependence& edge : dependences | std::views::reverse)
        if (edge.is_true()) after[edge.from] = std::max(after[edge.from], after[edge.to] + work_of(edge.to));
    std::vector<int> order(history.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return after[index] + work_of(index); });

    Split split{slowness, std::vector<int>(slowness.size())};
    double total = 0;
    for (const int index : order) {
        for (const Dependence& edge : std::ranges::equal_range(dependences, index, {}, &Dependence::to))
            if (edge.is_true()) ends[index] = std::max(ends[index], ends[edge.from]);
        if (history.commands[index].operation != Operation::launch) continue;
        const auto end_on = [&](std::size_t device) {
            return std::max(free_at[device], ends[index]) + work_of(index) * slowness[device];
        };
        const std::size_t device =
            std::ranges::min(std::views::iota(std::size_t{0}, slowness.size()), {}, end_on);
        ends[index] = free_at[device] = end_on(device);
        split.launches[device]++;
        total += work_of(index);
    }
    if (total > 0) split.speedup = total / std::ranges::max(free_at);
    return split;
}

std::vector<double> measured_slowness(const History& history) {
    struct Mean {
        double sum = 0;
        int count = 0;
    };
    std::vector<std::string> devices;
    std::map<std::string, std::map<int, Mean>> times;
    for (const Command& command : history.commands) {
        if (command.operation != Operation::launch || command.queue == none || command.seconds == 0) continue;
        const std::string& device = history.queues[command.queue].device;
        if (!times.contains(device)) devices.push_back(device);
        Mean& mean = times[device][command.title];
        mean = {mean.sum + command.seconds, mean.count + 1};
    }
    std::vector<double> slowness;
    for (const std::string& device : devices) {
        double own = 0, of_first = 0;
        for (const auto& [title, mean] : times[device])
            if (const auto same = times[devices.front()].find(title); same != times[devices.front()].end()) {
                own += mean.sum / mean.count;
                of_first += same->second.sum / same->second.count;
            }
        if (of_first > 0) slowness.push_back(own / of_first);
    }
    return slowness.size() > 1 ? slowness : std::vector{1.0, 1.0};
}

}  // namespace udop::cltrace
