#pragma once

#include <string>
#include <vector>

#include "toolchain/toolchain.hpp"

namespace udop {

/// Hosts that share their times.
struct HostKind {
    std::string name;      ///< For messages.
    std::string hardware;  ///< For the database's rows.
    std::string identity;  ///< For their keys. That of a cluster's kind follows from the cluster file alone.
    Machine machine;       ///< Only its cores, memory and GPUs.
    CpuFeatures cpu;
    bool is_here = false;    ///< This machine is such a host.
    bool sees_files = true;  ///< It can read the files that the graph names.
};

struct HostKinds {
    std::vector<HostKind> all;  ///< This machine is first, whether or not the cluster has it.
    std::vector<std::size_t> of_group;
};

/// `toolchain` is aimed at the cluster.
HostKinds kinds_of(const Cluster& cluster, const Toolchain& toolchain);

/// The group's `kind`, or else something that tells it from the others.
std::string name_of(const HostGroup& group);

}  // namespace udop
