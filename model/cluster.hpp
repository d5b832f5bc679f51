#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.hpp"

namespace udop {

struct Gpu {
    std::string model;
    std::optional<long> memory;  ///< In bytes.
};

/// Hosts that are alike.
struct HostGroup {
    std::string kind;
    /// One for each host. "localhost" repeats where processes on this machine stand in for hosts.
    std::vector<std::string> names;
    int cores = 1;
    std::optional<long> memory;  ///< In bytes, for each host.
    std::vector<Gpu> gpus;
};

struct Network {
    double bytes_per_second = 1.25e9;
    double latency_seconds = 20e-6;
};

/// Hosts are numbered from 0, group by group.
struct Cluster {
    Place place;
    std::vector<HostGroup> groups;
    Network network;
};

/// Gives nothing if it reported an error.
std::optional<Cluster> load_cluster(const std::filesystem::path& file, Diagnostics& diagnostics);

}  // namespace udop
