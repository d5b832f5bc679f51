#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "base/program.hpp"
#include "model/cluster.hpp"
#include "model/plan.hpp"

namespace udop {

/// The seconds of what cannot run.
inline constexpr double never = std::numeric_limits<double>::infinity();

/// One host of a cluster.
struct Host {
    const HostGroup* group = nullptr;
    int index_in_group = 0;
    long first_core = 0;  ///< When all the cluster's cores are counted in a row.
    long first_gpu = 0;
    std::size_t group_index = 0;

    [[nodiscard]] int cores() const { return group->cores; }
    [[nodiscard]] int gpus() const { return static_cast<int>(group->gpus.size()); }
};

/// A cluster laid out flat, so that tables can be indexed by core, GPU or memory. It refers to the cluster.
struct Hardware {
    explicit Hardware(const Cluster& cluster);

    [[nodiscard]] long core_index(const Worker& worker) const {
        return hosts[worker.host].first_core + worker.core;
    }
    [[nodiscard]] long gpu_index(const Worker& worker) const {
        return hosts[worker.host].first_gpu + worker.gpu;
    }
    /// Each host has a memory, and so has each GPU. With `none` for the GPU, this is the host's.
    [[nodiscard]] long memory_index(int host, int gpu) const {
        return host + hosts[host].first_gpu + gpu + 1;
    }
    [[nodiscard]] long memory_count() const { return static_cast<long>(hosts.size()) + gpus; }

    const std::vector<HostGroup>& groups;
    std::vector<Host> hosts;
    long cores = 0;
    long gpus = 0;
    double smallest_memory = std::numeric_limits<double>::infinity();  ///< Of any host or GPU.
    Network network;
    Place place;
};

long total_cores(const Cluster& cluster);
long total_gpus(const Cluster& cluster);
/// "it needs a GPU, and the cluster has none". Nothing if it has a device for the kernel.
std::optional<std::string> lack_of_device(const Kernel& kernel, const Cluster& cluster);

/// The GPUs of a pattern's workers.
long gpus_of(const Pattern& pattern);
/// On how many GPUs of one host a hybrid has room, with so many CPU workers for each.
long hybrid_seats(const HostGroup& group, long cpu_workers);
/// How many of a pattern's workers the group's hosts can take, each with a core and a GPU of its own.
long seats_of(const HostGroup& group, const Pattern& pattern);

/// Whether the group declares every CPU feature that the kernel needs.
bool declares_features(const HostGroup& group, const Kernel& kernel);
/// Whether a kernel that is a candidate can run on the group's hosts. Hosts that declare no features are like
/// the compiling machine, which is known to have a candidate's only if no group vouches for it.
bool may_run_on(const Kernel& kernel, const HostGroup& group, const Cluster& cluster);

/// The bytes of a host's memory, or with `gpu` of that GPU's. Infinite where the cluster does not say.
double memory_of(const HostGroup& group, int gpu = none);

/// The bytes of the largest memory of any host, or of any GPU.
double largest_memory(const std::vector<HostGroup>& groups, bool of_gpu);

/// How many workers a search may give all nodes together on so many cores, since a plan lists each one.
inline long worker_limit(long cores) { return std::max(200'000L, 4 * cores); }

/// "1.5 GiB".
std::string describe_bytes(double bytes);

}  // namespace udop
