#pragma once

#include "model/cpu_features.hpp"
#include "toolchain/toolchain.hpp"

// The hosts that a build is for, which need not be like the machine that builds.
namespace udop {

/// Whether processes on this machine are all of the group's hosts.
bool is_this_machine(const HostGroup& group);

/// Whether this machine is one of them.
bool includes_this_machine(const HostGroup& group);

CpuFeatures features_of(const Machine& machine);

/// The declared ones, or else this machine's. A stand-in has none that this machine lacks.
CpuFeatures features_of(const HostGroup& group, const Machine& machine);

/// Whether such a CPU executes the kernel as it is built on this machine. Null stands for a built-in node.
bool can_execute(const CpuFeatures& cpu, const Kernel* kernel, const Machine& machine);

/// The toolchain that builds for the cluster's CPUs and GPUs.
Toolchain aimed_at(const Cluster& cluster, Toolchain toolchain);

/// The same toolchain if this machine can execute all that it builds, or else one for this machine.
Toolchain runnable_here(Toolchain toolchain);

}  // namespace udop
