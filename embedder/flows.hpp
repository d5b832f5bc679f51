#pragma once

#include <vector>

#include "model/planning/traffic.hpp"

// Who sends how much to whom. The planning model knows only each host's totals, which do not tell what crosses
// a switch.
namespace udop {

/// The bytes that go one way between two hosts, or two cores, for each token of the application.
struct Flow {
    int from = 0;
    int to = 0;
    double bytes = 0;
};

/// With `link`, those of that link alone.
std::vector<Flow> flows_between_hosts(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                      int link = none);

/// `numbers` has, for each worker of each node, the number of its core, which is below `cores`.
std::vector<Flow> flows_between_cores(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                      const std::vector<std::vector<int>>& numbers, int cores);

/// The bytes on one switch's link to its parent, for each token of the application.
struct UplinkLoad {
    double up = 0;
    double down = 0;
};

/// One for each switch.
std::vector<UplinkLoad> uplink_loads(const Network& network, const std::vector<Flow>& between_hosts);

/// The seconds for each token of the application that the busiest uplink sends or receives.
double busiest_uplink(const Network& network, const std::vector<Flow>& between_hosts);

/// As `estimate_traffic`, but the busiest link may be an uplink.
Traffic traffic_with_uplinks(const Problem& problem, const std::vector<NodeLayout>& layouts);

/// The traffic with its load on the network alone, since a plan's period is in kernels' and links' seconds.
Traffic links_only(Traffic traffic);

}  // namespace udop
