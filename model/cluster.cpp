#include "model/cluster.hpp"

#include "model/cluster_reader.hpp"

namespace udop {

long like_devices(const std::vector<OpenClDevice>& devices) {
    const auto differs = [&](const OpenClDevice& device) {
        return device.type != devices.front().type || device.model != devices.front().model;
    };
    return std::ranges::find_if(devices, differs) - devices.begin();
}

void seat_opencl(std::vector<Gpu>& gpus, const std::vector<OpenClDevice>& devices) {
    for (long index = std::ssize(gpus); index < like_devices(devices); index++)
        gpus.push_back({devices[index].model, devices[index].memory, false});
}

std::optional<Cluster> load_cluster(const std::filesystem::path& file, Diagnostics& diagnostics) {
    try {
        return read_cluster(read_source(file), diagnostics);
    } catch (const Error& error) {
        diagnostics.error({}, error.what());
        return std::nullopt;
    }
}

}  // namespace udop
