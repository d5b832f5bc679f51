#pragma once

#include "pipeline/launcher.hpp"
#include "runtime/kernel_code.hpp"

// The runtime's calls of an OpenCL kernel. Their `state` is a Launcher.
namespace udop::pipeline {

/// For a device that the runtime drives, and keeps the blocks on.
KernelCode::Function fire_in_own_memory(const Ports& ports);

/// For a CPU device, whose kernels the runtime takes for C++ ones. Only a call that `hands_over` to something else
/// than the stage's next such kernel waits for the device.
KernelCode::Function fire_in_hosts_memory(const Ports& ports, Device& device, bool hands_over);

}  // namespace udop::pipeline
