#pragma once

#include <vector>

#include "model/planning/hardware.hpp"

namespace udop {

/// All hosts, so that those under any one switch are together. The switch with the most cores comes first among
/// its siblings, so that a plan stays under one if it can. Without switches the order is the cluster's.
std::vector<int> hosts_by_switch(const Hardware& hardware);

/// Of the switch's link to its parent. One that the cluster file leaves open is no limit.
inline double uplink_seconds(const Switch& which, double bytes) {
    return which.bytes_per_second ? bytes / *which.bytes_per_second : 0;
}

/// Calls `visit(switch, upwards)` for each uplink on the way between two switches. Roots are taken to be joined.
template <class Visitor>
void for_each_uplink(const Network& network, int from, int to, const Visitor& visit) {
    while (from != to) {
        const bool upwards = from > to;  // A parent has a lower number than its children.
        int& lower = upwards ? from : to;
        visit(lower, upwards);
        lower = network.switches[lower].parent.value_or(none);
    }
}

/// What a byte costs between two switches: 1 for each uplink that is as fast as a host's link, or left open.
double switch_distance(const Network& network, int from, int to);

}  // namespace udop
