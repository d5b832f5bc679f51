#pragma once

#include <vector>

#include "model/planning/hardware.hpp"
#include "model/schedule.hpp"

namespace udop {

/// For each host, a number that it shares with those that could take over its workers: the hosts of its group,
/// and where there are switches, of groups with the same hardware and times.
std::vector<int> likeness_of_hosts(const Hardware& hardware, const std::vector<Cost>& choices);

/// In the order of their numbers.
std::vector<int> hosts_with_workers(const Hardware& hardware, const Schedule& schedule);

/// Moves the workers of each host to `targets[host]`.
void rename_hosts(const std::vector<int>& targets, Schedule& schedule);

/// Moves whole hosts of workers to the first like hosts, switch by switch, and keeps their order.
void close_gaps(const Hardware& hardware, Schedule& schedule);

}  // namespace udop
