#pragma once

#include "base/json.hpp"
#include "toolchain/machine.hpp"

namespace udop {

/// The machine as one host named "localhost", with its CPU's model and features.
HostGroup describe_machine(const Machine& machine);

/// Joins the groups that differ only in a little memory, and gives each kind a name.
std::vector<HostGroup> join_alike(const std::vector<HostGroup>& groups);

/// A cluster file. Memory is rounded down. Without `with_link`, bandwidth and latency are left to their defaults.
Json cluster_json(const Cluster& cluster, bool with_link);

/// A short pattern that `expand_host_names` makes these names of, in the order of their numbers.
std::string compress_host_names(const std::vector<std::string>& names);

}  // namespace udop
