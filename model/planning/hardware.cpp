#include "model/planning/hardware.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

namespace udop {

Hardware::Hardware(const Cluster& cluster) : network(cluster.network), place(cluster.place) {
    for (const HostGroup& group : cluster.groups) {
        for (int index = 0; index < std::ssize(group.names); index++) {
            hosts.push_back({&group, index, cores, gpus});
            cores += group.cores;
            gpus += std::ssize(group.gpus);
        }
    }
}

long total_cores(const Cluster& cluster) {
    long cores = 0;
    for (const HostGroup& group : cluster.groups) cores += std::ssize(group.names) * group.cores;
    return cores;
}

long total_gpus(const Cluster& cluster) {
    long gpus = 0;
    for (const HostGroup& group : cluster.groups) gpus += std::ssize(group.names) * std::ssize(group.gpus);
    return gpus;
}

double memory_of(const HostGroup& group, int gpu) {
    const std::optional<long>& bytes = gpu == none ? group.memory : group.gpus[gpu].memory;
    return bytes ? static_cast<double>(*bytes) : std::numeric_limits<double>::infinity();
}

std::string describe_bytes(double bytes) {
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB"};
    constexpr double step = 1024;
    if (bytes < step) return fmt::format("{:.0f} bytes", bytes);
    std::size_t unit = 0;
    for (bytes /= step; bytes >= step && unit + 1 < units.size(); bytes /= step) unit++;
    return fmt::format("{:.1f} {}", bytes, units.at(unit));
}

}  // namespace udop
