#include "opencl/devices.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace udop::opencl {
namespace {

/// Empty if the call fails, as it does where there is nothing to list.
template <class Id>
std::vector<Id> ids_from(auto function, auto... arguments) {
    cl_uint count = 0;
    if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<Id> ids(count);
    if (function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
    return ids;
}

DeviceInfo describe_device(cl_device_id id) {
    const auto type = ask<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);
    return {.id = id,
            .model = ask<std::string>(clGetDeviceInfo, id, CL_DEVICE_NAME),
            .type = (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
                    : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                       : "accelerator",
            .memory = ask<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE),
            .compute_units = ask<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MAX_COMPUTE_UNITS)};
}

std::string wanted_devices() {
    const char* text = std::getenv("UDOP_OPENCL");
    return text != nullptr ? text : "";
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    static std::mutex start_up;  // Some drivers start unsafely on two threads.
    const std::scoped_lock lock(start_up);
    const std::string wanted = wanted_devices();
    std::vector<DeviceInfo> devices;
    for (cl_platform_id platform : ids_from<cl_platform_id>(clGetPlatformIDs)) {
        for (cl_device_id id : ids_from<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
            if (ask<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_AVAILABLE) == CL_FALSE) continue;
            DeviceInfo device = describe_device(id);
            if (device.type == wanted || device.model.find(wanted) != std::string::npos)
                devices.push_back(std::move(device));
        }
    }
    std::ranges::stable_sort(devices, {}, [](const DeviceInfo& device) {
        return std::pair(device.type == "cpu",
                         ask<cl_bool>(clGetDeviceInfo, device.id, CL_DEVICE_HOST_UNIFIED_MEMORY));
    });
    return devices;
}

std::string advice_on_no_devices() {
    if (!wanted_devices().empty()) return "none matches UDOP_OPENCL='" + wanted_devices() + "'";
    return "install an OpenCL driver, such as pocl-opencl-icd for the CPU";
}

}  // namespace udop::opencl
