#include <fmt/format.h>

#include <map>

#include "prober/description.hpp"

namespace udop {
namespace {

/// Rounded down, so that a plan never counts on memory that is not there.
std::string memory_text(long bytes) {
    const long mebibytes = bytes >> 20;
    if (mebibytes < 1024) return fmt::format("{}MiB", mebibytes);
    const long tenths = mebibytes * 10 / 1024;
    return fmt::format("{}GiB", static_cast<double>(tenths) / 10);
}

/// With three digits, and no exponent.
double rounded(double number) { return std::stod(fmt::format("{:.2e}", number)); }

std::string bandwidth_text(double bytes_per_second) {
    const double bits = 8 * bytes_per_second;
    return bits >= 1e9 ? fmt::format("{}Gb/s", rounded(bits / 1e9))
                       : fmt::format("{}Mb/s", rounded(bits / 1e6));
}

void set_text(Json& object, std::string_view key, const std::string& text) {
    if (!text.empty()) object.set(key, text);
}

Json group_json(const HostGroup& group, bool under_slurm) {
    Json json;
    set_text(json, "kind", group.kind);
    if (under_slurm)
        json.set("count", std::ssize(group.names));
    else
        json.set("names", compress_host_names(group.names));
    set_text(json, "constraint", group.constraint);
    json.set("cores", group.cores);
    if (group.memory) json.set("memory", memory_text(*group.memory));
    Json::Array gpus;
    for (const Gpu& gpu : group.gpus) {
        if (!gpu.has_cuda) continue;
        Json& entry = gpus.emplace_back(Json::Object{{"model", gpu.model}});
        if (gpu.memory) entry.set("memory", memory_text(*gpu.memory));
    }
    if (!gpus.empty()) json.set("gpus", std::move(gpus));
    Json::Array devices;
    for (const OpenClDevice& device : group.opencl) {
        Json& entry = devices.emplace_back(Json::Object{{"model", device.model}, {"type", device.type}});
        if (device.memory) entry.set("memory", memory_text(*device.memory));
    }
    if (!devices.empty()) json.set("opencl", std::move(devices));
    set_text(json, "cpu", group.cpu);
    if (group.features && !group.features->empty())
        json.set("features", Json::Array(group.features->begin(), group.features->end()));
    return json;
}

/// The hosts go by kind and count, which serves with any launcher.
Json::Array switches_json(const Cluster& cluster) {
    const Network& network = cluster.network;
    std::vector<Json::Array> hosts(network.switches.size());
    std::size_t host = 0;
    for (const HostGroup& group : cluster.groups) {
        std::map<int, long> counts;
        for (const std::size_t end = host + group.names.size(); host < end; host++)
            counts[network.switch_of_host[host]]++;
        for (const auto& [index, count] : counts)
            hosts[index].emplace_back(Json::Object{{"kind", group.kind}, {"count", count}});
    }
    std::vector<Json::Array> children(hosts.size());
    for (const Switch& each : network.switches)
        if (each.parent) children[*each.parent].emplace_back(each.name);
    Json::Array entries;
    for (std::size_t index = 0; index < hosts.size(); index++) {
        Json& entry = entries.emplace_back(Json::Object{{"name", network.switches[index].name}});
        if (!hosts[index].empty()) entry.set("hosts", hosts[index]);
        if (!children[index].empty()) entry.set("switches", children[index]);
    }
    return entries;
}

}  // namespace

Json cluster_json(const Cluster& cluster, bool with_link) {
    const Access& access = cluster.access;
    const bool under_slurm = access.launcher == Launcher::slurm;
    Json json = Json::Object{{"version", 1}};
    if (under_slurm) {
        json.set("launcher", "slurm");
        Json slurm = Json::Object{{"partition", access.slurm.partition}};
        set_text(slurm, "account", access.slurm.account);
        json.set("slurm", slurm);
    }
    if (!access.shared_files) json.set("shared_files", false);
    Json::Array groups;
    for (const HostGroup& group : cluster.groups) groups.push_back(group_json(group, under_slurm));
    json.set("hosts", std::move(groups));

    Json network;
    if (with_link || access.transport == TransportKind::tcp)
        network.set("transport", access.transport == TransportKind::tcp ? "tcp" : "mpi");
    set_text(network, "interface", access.interface);
    if (with_link) {
        network.set("bandwidth", bandwidth_text(cluster.network.bytes_per_second));
        network.set("latency", fmt::format("{}us", rounded(cluster.network.latency_seconds * 1e6)));
    }
    if (!cluster.network.switches.empty()) network.set("switches", switches_json(cluster));
    if (network != Json()) json.set("network", network);
    return json;
}

}  // namespace udop
