#pragma once

#include "codegen/kernel_use.hpp"
#include "profiler/probes.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

/// Each kernel of each node that has a probe, once.
std::vector<KernelUse> kernel_uses(const Probes& probes);

/// Sets each probe's keys. That compiles the kernels that are not in the build cache, and so may throw Error.
void assign_keys(const Application& app, Probes& probes, const Toolchain& toolchain);

}  // namespace udop
