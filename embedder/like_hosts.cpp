#include "embedder/like_hosts.hpp"

#include <map>
#include <ranges>

#include "embedder/switch_tree.hpp"

namespace udop {
namespace {

auto traits_of(const HostGroup& group, std::size_t index, const std::vector<Cost>& choices) {
    std::vector<std::pair<std::string, std::optional<long>>> gpus;
    gpus.reserve(group.gpus.size());
    for (const Gpu& gpu : group.gpus) gpus.emplace_back(gpu.model, gpu.memory);
    std::vector<double> seconds;
    for (const Cost& cost : choices)
        if (!cost.group_seconds.empty()) seconds.push_back(cost.group_seconds[index]);
    return std::tuple(group.cores, group.memory, gpus, devices_of(group, Target::cuda),
                      devices_of(group, Target::opencl), group.cpu, group.features, group.partition,
                      group.constraint, group.names.front() == "localhost", seconds);
}

}  // namespace

std::vector<int> likeness_of_hosts(const Hardware& hardware, const std::vector<Cost>& choices) {
    std::map<decltype(traits_of({}, 0, choices)), int> first_group;
    std::vector<int> likeness;
    int group = none;
    int number = 0;
    for (const Host& host : hardware.hosts) {
        if (host.index_in_group == 0) {
            number = ++group;
            if (!hardware.network.switches.empty())
                number = first_group.try_emplace(traits_of(*host.group, group, choices), group).first->second;
        }
        likeness.push_back(number);
    }
    return likeness;
}

std::vector<int> hosts_with_workers(const Hardware& hardware, const Schedule& schedule) {
    std::vector<bool> in_use(hardware.hosts.size());
    for (const std::vector<Worker>& workers : schedule.workers)
        for (const Worker& worker : workers) in_use[worker.host] = true;
    std::vector<int> hosts;
    for (int host = 0; host < std::ssize(in_use); host++)
        if (in_use[host]) hosts.push_back(host);
    return hosts;
}

void rename_hosts(const std::vector<int>& targets, Schedule& schedule) {
    for (std::vector<Worker>& workers : schedule.workers)
        for (Worker& worker : workers) worker.host = targets[worker.host];
}

void close_gaps(const Hardware& hardware, Schedule& schedule) {
    const std::vector<int> likeness = likeness_of_hosts(hardware, schedule.choices);
    const std::vector<int> order = hosts_by_switch(hardware);
    std::map<int, std::vector<int>> stacks;  // Of like hosts, with the first on top.
    for (const int host : std::views::reverse(order)) stacks[likeness[host]].push_back(host);
    std::vector<int> targets(hardware.hosts.size());
    for (const int host : hosts_with_workers(hardware, schedule)) {
        std::vector<int>& stack = stacks[likeness[host]];
        targets[host] = stack.back();
        stack.pop_back();
    }
    rename_hosts(targets, schedule);
}

}  // namespace udop
