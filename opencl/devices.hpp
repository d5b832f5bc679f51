#pragma once

#include <string>
#include <vector>

#include "opencl/calls.hpp"

namespace udop::opencl {

struct DeviceInfo {
    cl_device_id id = nullptr;
    std::string model;
    std::string type;  ///< "gpu", "accelerator" or "cpu".
    std::size_t memory = 0;
    long compute_units = 1;
};

/// The devices of all platforms: cards with their own memory first, and CPUs last. UDOP_OPENCL keeps those of
/// one type, or those whose model has some text in it. Empty without a platform.
std::vector<DeviceInfo> list_devices();

/// For a message about an empty list: why it may be so, and what to do.
std::string advice_on_no_devices();

}  // namespace udop::opencl
