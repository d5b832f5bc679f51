#pragma once

#include "profiler/keys.hpp"

namespace udop {

/// Each pattern's cost on each group of hosts. `probes` has those of each kind, and `runs` the rows of real runs.
/// A kernel that a kind has no time of gets this machine's, as an estimate.
Costs cluster_costs(const Application& app, const Patterns& patterns, const Cluster& cluster,
                    const HostKinds& kinds, const std::vector<Probes>& probes, const Keys& keys,
                    const std::vector<StoredTime>& runs);

/// Makes a cost infinite on the groups that cannot run its kernel, and `seconds` the least of the rest. It drops
/// patterns that are too wide for those, if the node has others. `builder` is the machine that compiles.
void confine_to_able_hosts(Costs& costs, const Cluster& cluster, const Machine& builder);

}  // namespace udop
