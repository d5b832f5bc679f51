#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/access.hpp"
#include "model/diagnostic.hpp"
#include "model/library/kernel.hpp"

namespace udop {

struct Gpu {
    std::string model;
    std::optional<long> memory;  ///< In bytes.
    bool has_cuda = true;
};

struct OpenClDevice {
    std::string model;
    std::string type = "gpu";  ///< Or "accelerator", or "cpu".
    std::optional<long> memory;

    [[nodiscard]] bool is_cpu() const { return type == "cpu"; }
};

/// How many of a host's OpenCL devices plans use: the first, and those right after it that are like it.
long like_devices(const std::vector<OpenClDevice>& devices);

/// A plan takes a host's nth CUDA GPU and its nth OpenCL device for one, as they mostly are. This adds the OpenCL
/// devices that have no such partner.
void seat_opencl(std::vector<Gpu>& gpus, const std::vector<OpenClDevice>& devices);

/// Hosts that are alike.
struct HostGroup {
    std::string kind;
    /// One for each host. "localhost" repeats where processes on this machine stand in for hosts. Slurm
    /// chooses the machines, so its hosts are called "slurm-0", "slurm-1", … by their numbers.
    std::vector<std::string> names;
    int cores = 1;
    std::optional<long> memory;  ///< In bytes, for each host.
    std::vector<Gpu> gpus;

    std::string cpu;  ///< Its model, or empty.
    /// Of that CPU, as `@x86` names them. With nothing, they are taken to be this machine's.
    std::optional<std::vector<std::string>> features;
    std::string partition;  ///< These two pick the hosts under Slurm.
    std::string constraint;
    std::vector<OpenClDevice> opencl;  ///< In the runtime's order; see `seat_opencl`.
};

/// The cores, CUDA GPUs or OpenCL devices of a host, which is a HostGroup or a Machine.
long devices_of(const auto& host, Target target) {
    if (target == Target::opencl) return like_devices(host.opencl);
    return target == Target::cpu ? host.cores : std::ranges::count(host.gpus, true, &Gpu::has_cuda);
}

/// Whether kernels of that target have a device there that is really the host's own cores.
bool runs_on_cores(const auto& host, Target target) {
    return target == Target::opencl && !host.opencl.empty() && host.opencl.front().is_cpu();
}

/// A switch of the network, which is a tree of them.
struct Switch {
    std::string name;
    std::optional<int> parent;               ///< An earlier switch. A root has none.
    std::optional<double> bytes_per_second;  ///< Of its link to that parent, if that is a limit.
};

struct Network {
    double bytes_per_second = 1.25e9;
    double latency_seconds = 20e-6;
    std::vector<Switch> switches;     ///< Empty where the cluster file gives none.
    std::vector<int> switch_of_host;  ///< Likewise.
};

/// Hosts are numbered from 0, group by group.
struct Cluster {
    Place place;
    std::vector<HostGroup> groups;
    Network network;
    Access access;
};

/// Gives nothing if it reported an error.
std::optional<Cluster> load_cluster(const std::filesystem::path& file, Diagnostics& diagnostics);

}  // namespace udop
