#pragma once

#include <memory>

#include "opencl/devices.hpp"
#include "runtime/device.hpp"

namespace udop::opencl {

/// Throws Error.
OwnedContext make_context(cl_device_id device);

enum class Queues {
    one,
    /// Threads' kernels then run side by side, and a thread must `synchronize` before it hands a buffer on.
    one_for_each_thread,
};

/// The runtime's view of an OpenCL device. Its native queues are `Queue`s.
std::unique_ptr<Device> make_device(cl_context context, const DeviceInfo& info, Queues queues);

}  // namespace udop::opencl
