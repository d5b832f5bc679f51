#include "model/planning/hardware.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "model/cpu_features.hpp"

namespace udop {

Hardware::Hardware(const Cluster& cluster)
    : groups(cluster.groups), network(cluster.network), place(cluster.place) {
    for (const HostGroup& group : groups) {
        for (int gpu = none; gpu < std::ssize(group.gpus); gpu++)
            smallest_memory = std::min(smallest_memory, memory_of(group, gpu));
        for (int index = 0; index < std::ssize(group.names); index++) {
            hosts.push_back({&group, index, cores, gpus, static_cast<std::size_t>(&group - groups.data())});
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

std::optional<std::string> lack_of_device(const Kernel& kernel, const Cluster& cluster) {
    const auto has_one = [&](const HostGroup& group) { return devices_of(group, kernel.target) > 0; };
    if (std::ranges::any_of(cluster.groups, has_one)) return std::nullopt;
    return fmt::format("it needs {}, and the cluster has none", device_name(kernel.target));
}

long gpus_of(const Pattern& pattern) {
    if (!pattern.on_gpu()) return 0;
    return pattern.hybrid ? pattern.workers / (pattern.hybrid->cpu_workers + 1) : pattern.workers;
}

long hybrid_seats(const HostGroup& group, long cpu_workers) {
    return std::min(std::ssize(group.gpus), group.cores / (cpu_workers + 1));
}

long seats_of(const HostGroup& group, const Pattern& pattern) {
    const long helpers = pattern.hybrid ? pattern.hybrid->cpu_workers : 0;
    return std::ssize(group.names) *
           (pattern.on_gpu() ? hybrid_seats(group, helpers) * (helpers + 1) : group.cores);
}

bool declares_features(const HostGroup& group, const Kernel& kernel) {
    return group.features && CpuFeatures(*group.features).has_all(kernel.features);
}

bool may_run_on(const Kernel& kernel, const HostGroup& group, const Cluster& cluster) {
    if (kernel.target != Target::cpu) return devices_of(group, kernel.target) > 0;
    if (kernel.features.empty()) return true;
    if (group.features) return declares_features(group, kernel);
    return std::ranges::none_of(cluster.groups,
                                [&](const HostGroup& other) { return declares_features(other, kernel); });
}

double memory_of(const HostGroup& group, int gpu) {
    const std::optional<long>& bytes = gpu == none ? group.memory : group.gpus[gpu].memory;
    return bytes ? static_cast<double>(*bytes) : std::numeric_limits<double>::infinity();
}

double largest_memory(const std::vector<HostGroup>& groups, bool of_gpu) {
    double largest = 0;
    for (const HostGroup& group : groups) {
        if (!of_gpu) largest = std::max(largest, memory_of(group));
        for (int gpu = 0; of_gpu && gpu < std::ssize(group.gpus); gpu++)
            largest = std::max(largest, memory_of(group, gpu));
    }
    return largest;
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
