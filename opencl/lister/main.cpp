// Prints a line for each OpenCL device that a run would see: its type, its memory and its model.
#include <cstdio>

#include "opencl/devices.hpp"

int main() try {
    for (const udop::opencl::DeviceInfo& device : udop::opencl::list_devices())
        std::printf("%s %zu %s\n", device.type.c_str(), device.memory, device.model.c_str());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
