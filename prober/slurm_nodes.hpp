#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster.hpp"

// Reads what Slurm's commands print.
namespace udop {

/// Nodes that are alike to Slurm, with what it hands out on each.
struct NodeKind {
    std::vector<std::string> names;
    int cores = 1;
    std::optional<long> memory;
    int gpus = 0;
    bool has_mixed_gpus = false;
    std::string resources;
    std::set<std::string> features;  ///< The site's tags, for `--constraint`.
};

struct Partition {
    std::vector<NodeKind> kinds;
    std::vector<std::string> unavailable;
};

/// From `sinfo --format=%P`: `wanted`, or the default if that is empty. Throws DiagnosticError if there is none.
std::string choose_partition(std::string_view partitions, const std::string& wanted);

/// From `scontrol --oneliner show nodes`.
Partition read_partition(std::string_view nodes, const std::string& name);

/// The tags that all these nodes have, and some other lacks, as `--constraint` takes them.
std::string constraint_for(const std::vector<std::string>& names, const Partition& partition);

/// Gives the cluster its switches from `scontrol show topology`. Of several parents a switch keeps the first.
/// False if there are switches, but some host is on none.
bool read_topology(std::string_view topology, Cluster& cluster);

}  // namespace udop
