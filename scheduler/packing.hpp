#pragma once

#include <optional>

#include "model/schedule.hpp"
#include "scheduler/selections.hpp"

namespace udop {

/// One way to fill the cluster.
struct PackingPolicy {
    /// How much a core may take, as a multiple of the least that the busiest one must. The more it is, the
    /// fewer cores are used; if it is unlimited, all crews share the first ones.
    double looseness = 1;
    /// Crews on GPUs, then the heaviest, come first, which balances best. Otherwise the graph's order holds,
    /// which keeps neighbours together.
    bool heaviest_first = false;
    /// For few tokens: each crew takes the cores that are free soonest once its inputs are ready.
    bool by_time = false;
    bool minds_memory = false;
    bool spreads = false;  ///< Each crew over as many hosts as it can, which needs the least memory of each.
    bool minds_speed = true;
    int first_host = 0;
};

/// Seats the crews one by one, each as near to a crew that feeds it as the load allows.
Schedule pack(const Problem& problem, const std::vector<NodeCrew>& crews, const Selection& selection,
              const PackingPolicy& packing);

/// Gives each worker a core and a GPU of its own. Nothing if the hosts that can run them have too few.
std::optional<Schedule> pack_unshared(const Problem& problem, const std::vector<Cost>& choices,
                                      const PackingPolicy& packing);

}  // namespace udop
