#pragma once

#include <string>
#include <vector>

#include "base/program.hpp"
#include "model/cluster.hpp"

namespace udop {

/// One host of a cluster.
struct Host {
    const HostGroup* group = nullptr;
    int index_in_group = 0;
    long first_core = 0;  ///< When all the cluster's cores are counted in a row.
    long first_gpu = 0;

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

    std::vector<Host> hosts;
    long cores = 0;
    long gpus = 0;
    Network network;
    Place place;
};

long total_cores(const Cluster& cluster);
long total_gpus(const Cluster& cluster);

/// The bytes of a host's memory, or with `gpu` of that GPU's. Infinite where the cluster does not say.
double memory_of(const HostGroup& group, int gpu = none);

/// "1.5 GiB".
std::string describe_bytes(double bytes);

}  // namespace udop
