#include "embedder/switch_tree.hpp"

#include <numeric>

namespace udop {

std::vector<int> hosts_by_switch(const Hardware& hardware) {
    const Network& network = hardware.network;
    std::vector<int> order(hardware.hosts.size());
    std::iota(order.begin(), order.end(), 0);
    if (network.switches.empty()) return order;

    struct Branch {
        long cores = 0;
        int first_host = 0;
        int hosts = 0;
        int next_position = 0;
    };
    const int count = static_cast<int>(network.switches.size());
    std::vector<Branch> branches(count + 1);  // The last is above the roots.
    const auto parent_of = [&](int index) { return network.switches[index].parent.value_or(count); };
    for (int host = 0; host < std::ssize(order); host++) {
        for (int index = network.switch_of_host[host]; index != count; index = parent_of(index)) {
            Branch& branch = branches[index];
            if (branch.hosts++ == 0) branch.first_host = host;
            branch.cores += hardware.hosts[host].cores();
        }
    }

    // No switch is larger than its parent or has an earlier host, so parents stay before their children.
    std::vector<int> by_size(count);
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::stable_sort(by_size, {}, [&](int index) {
        return std::pair(-branches[index].cores, branches[index].first_host);
    });
    for (const int index : by_size) {
        int& position = branches[parent_of(index)].next_position;
        branches[index].next_position = position;
        position += branches[index].hosts;
    }
    for (int host = 0; host < std::ssize(order); host++)
        order[branches[network.switch_of_host[host]].next_position++] = host;
    return order;
}

double switch_distance(const Network& network, int from, int to) {
    double distance = 0;
    for_each_uplink(network, from, to, [&](int index, bool /*upwards*/) {
        distance += network.bytes_per_second /
                    network.switches[index].bytes_per_second.value_or(network.bytes_per_second);
    });
    return distance;
}

}  // namespace udop
