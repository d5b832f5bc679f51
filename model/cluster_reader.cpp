#include "model/cluster_reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "model/access_reader.hpp"
#include "model/cpu_features.hpp"
#include "model/host_names.hpp"
#include "model/json_reader.hpp"
#include "model/library/text.hpp"
#include "model/switch_reader.hpp"
#include "model/units.hpp"

namespace udop {
namespace {

using Kind = Json::Kind;

constexpr const char* localhost = "localhost";
constexpr long max_cores_per_host = 65'536;
constexpr long max_cores = 100'000'000;

/// A key whose value is a number, or text with a unit.
struct Measure {
    const char* key;
    double (*parse)(std::string_view);
    const char* examples;
    const char* plain_unit;
    double least;
    /// A number without a unit outside this range was most likely meant in another unit.
    double least_likely;
    double most_likely;
};

constexpr double largest_measure = 0x1p62;
constexpr Measure memory = {"memory", parse_bytes, R"("24GiB" or "512 MB")", "bytes", 1, 1e6, HUGE_VAL};
constexpr Measure bandwidth = {
    "bandwidth", parse_bytes_per_second, R"("10Gb/s" or "1.25GB/s")", "bytes per second", 1, 1e6, HUGE_VAL};
constexpr Measure uplink = {
    "uplink", parse_bytes_per_second, R"("40Gb/s" or "5GB/s")", "bytes per second", 1, 1e6, HUGE_VAL};
constexpr Measure latency = {"latency", parse_seconds, R"("20us" or "0.1ms")", "seconds", 0, 0, 0.5};

class ClusterReader {
public:
    explicit ClusterReader(JsonReader json) : json_(std::move(json)) {}

    Cluster read() {
        const Json& root = json_.root();
        Cluster cluster{.place = json_.place(root)};
        if (!json_.expect_object(
                root, "a cluster",
                {"version", "launcher", "shared_files", "slurm", "hosts", "network", "$schema"}))
            return cluster;
        cluster.access = read_access(json_);
        under_slurm_ = cluster.access.launcher == Launcher::slurm;
        if (const Json* hosts = json_.required(root, "a cluster", "hosts", Kind::array)) {
            cluster.place = json_.place(*hosts);
            if (hosts->array().empty())
                json_.error(*hosts, "a cluster needs at least one host", R"(add one, as in {"cores": 8})");
            for (const Json& group : hosts->array())
                if (cores_ <= max_cores && hosts_ <= max_hosts) cluster.groups.push_back(read_group(group));
            if (!under_slurm_) warn_of_nameless(hosts->array());
        }
        if (const Json* network = root.find("network")) read_network(*network, cluster);
        return cluster;
    }

private:
    std::optional<double> read_measure(const Json& object, const Measure& measure) {
        const Json* value = object.find(measure.key);
        if (value == nullptr) return std::nullopt;
        const std::string hint = fmt::format("write it as in {}", measure.examples);
        const bool is_plain = value->kind() == Kind::integer || value->kind() == Kind::real;
        if (!is_plain && !json_.expect(*value, Kind::string, fmt::format("'{}'", measure.key)))
            return std::nullopt;
        try {
            const double amount = is_plain ? value->real() : measure.parse(value->string());
            if (amount < measure.least)
                throw Error(fmt::format("'{}' must be {}", measure.key,
                                        measure.least > 0 ? "positive" : "0 or more"));
            if (amount > largest_measure) throw Error(fmt::format("'{}' is too large", measure.key));
            const bool lacks_unit = is_plain || text::parse_number<double>(text::trim(value->string()));
            if (lacks_unit && (amount < measure.least_likely || amount > measure.most_likely))
                json_.diagnostics().warning(
                    json_.place(*value),
                    fmt::format("without a unit, this is {} {}", amount, measure.plain_unit), hint);
            return amount;
        } catch (const Error& error) {
            json_.error(*value, error.what(), hint);
            return std::nullopt;
        }
    }

    std::optional<long> read_memory(const Json& object) {
        const std::optional<double> bytes = read_measure(object, memory);
        return bytes ? std::optional(std::lround(*bytes)) : std::nullopt;
    }

    OpenClDevice read_opencl_device(const Json& entry) {
        OpenClDevice device{.model = read_line(json_, entry, "model"), .memory = read_memory(entry)};
        if (const Json* type = json_.optional(entry, "type", Kind::string)) {
            device.type = type->string();
            if (device.type != "gpu" && device.type != "accelerator" && !device.is_cpu())
                json_.error(*type, fmt::format("'{}' is no type of OpenCL device", device.type),
                            "the types are gpu, accelerator and cpu");
        }
        return device;
    }

    /// One text may hold many, as the flags of /proc/cpuinfo do.
    std::vector<std::string> read_features(const Json& host) {
        std::vector<std::string> features;
        for (const std::string& line : read_lines(json_, host, "features"))
            for (const std::string_view feature : text::words(line, ",")) features.emplace_back(feature);
        for (const auto& [feature, meant] : misspelt_features(features))
            json_.diagnostics().warning(json_.place(host.at("features")),
                                        fmt::format("no code is built for a feature '{}'", feature),
                                        fmt::format("did you mean '{}'?", meant));
        return features;
    }

    HostGroup read_group(const Json& host) {
        if (!json_.expect_object(host, "a host",
                                 {"kind", "count", "names", "cores", "memory", "gpus", "opencl", "cpu",
                                  "features", "partition", "constraint"}))
            return {};
        HostGroup group{.kind = read_line(json_, host, "kind"), .names = read_hosts(host)};
        if (const Json* cores = json_.required(host, "a host", "cores"))
            group.cores =
                static_cast<int>(json_.integer(*cores, "'cores'", 1, max_cores_per_host).value_or(1));
        group.memory = read_memory(host);
        if (const Json* gpus = json_.optional(host, "gpus", Kind::array))
            for (const Json& gpu : gpus->array())
                if (json_.expect_object(gpu, "a GPU", {"model", "memory"}))
                    group.gpus.push_back({read_line(json_, gpu, "model"), read_memory(gpu)});
        if (const Json* devices = json_.optional(host, "opencl", Kind::array))
            for (const Json& device : devices->array())
                if (json_.expect_object(device, "an OpenCL device", {"model", "type", "memory"}))
                    group.opencl.push_back(read_opencl_device(device));
        seat_opencl(group.gpus, group.opencl);
        group.cpu = read_line(json_, host, "cpu");
        if (host.find("features") != nullptr) group.features = read_features(host);
        group.partition = read_line(json_, host, "partition");
        group.constraint = read_line(json_, host, "constraint");
        if (under_slurm_) number_hosts(host, group.names);
        hosts_ += std::ssize(group.names);
        cores_ += std::ssize(group.names) * group.cores;
        if (hosts_ > max_hosts || cores_ > max_cores)
            json_.error(
                host, fmt::format("a cluster may have at most {} hosts and {} cores", max_hosts, max_cores));
        return group;
    }

    void number_hosts(const Json& host, std::vector<std::string>& names) const {
        if (const Json* given = host.find("names"))
            json_.diagnostics().warning(json_.place(*given),
                                        "Slurm chooses the hosts, so only their number counts",
                                        "give 'count' in place of 'names'");
        for (long index = 0; index < std::ssize(names); index++)
            names[index] = fmt::format("slurm-{}", hosts_ + index);
    }

    /// Squares `names` with `count`.
    std::vector<std::string> read_hosts(const Json& host) {
        const Json* count_value = host.find("count");
        const long count =
            count_value == nullptr ? 0 : json_.integer(*count_value, "'count'", 1, max_hosts).value_or(0);
        const Json* names_value = host.find("names");
        std::vector<std::string> names =
            names_value == nullptr ? std::vector<std::string>{localhost} : read_names(*names_value);
        if (count == 0 || names.empty()) return names;
        if (names.size() == 1 && names.front() == localhost) names.resize(count, localhost);
        if (count != std::ssize(names))
            json_.error(*count_value, fmt::format("'count' is {}, but 'names' gives {}", count, names.size()),
                        "make them agree, or leave out 'count'");
        return names;
    }

    /// Gives none after an error.
    std::vector<std::string> read_names(const Json& value) {
        const bool is_list = value.kind() == Kind::array;
        if (is_list && value.array().empty()) json_.error(value, "'names' is empty");
        std::vector<std::string> names;
        bool sound = true;
        for (const Json& entry : is_list ? value.array() : Json::Array{value})
            sound &= std::ssize(names) <= max_hosts && json_.expect(entry, Kind::string, "a host's name") &&
                     add_names(entry, names);
        return sound || std::ssize(names) > max_hosts ? names : std::vector<std::string>();
    }

    bool add_names(const Json& entry, std::vector<std::string>& names) {
        try {
            for (std::string& name : expand_host_names(entry.string())) {
                if (text::lower(name) == localhost)
                    name = localhost;
                else if (!named_.insert(text::lower(name)).second)
                    throw Error(fmt::format("the host '{}' is named twice", name));
                names.push_back(std::move(name));
            }
            return true;
        } catch (const Error& error) {
            json_.error(entry, error.what());
            return false;
        }
    }

    void warn_of_nameless(const Json::Array& groups) {
        for (const Json& group : groups)
            if (!named_.empty() && group.kind() == Kind::object && group.find("names") == nullptr)
                json_.diagnostics().warning(
                    json_.place(group),
                    "these hosts have no names, so processes on this machine stand in for them",
                    R"(give their 'names', or "localhost" if that is meant)");
    }

    void read_network(const Json& value, Cluster& cluster) {
        const bool has_sound_hosts = json_.diagnostics().error_count() == earlier_errors_;
        if (!json_.expect_object(value, "'network'",
                                 {"transport", "interface", "bandwidth", "latency", "switches"}))
            return;
        Network& network = cluster.network;
        network.bytes_per_second = read_measure(value, bandwidth).value_or(network.bytes_per_second);
        network.latency_seconds = read_measure(value, latency).value_or(network.latency_seconds);
        if (const Json* switches = value.find("switches"); switches != nullptr && has_sound_hosts)
            read_switches(
                json_, *switches, [&](const Json& entry) { return read_measure(entry, uplink); }, cluster);
    }

    JsonReader json_;
    std::size_t earlier_errors_ = json_.diagnostics().error_count();
    std::set<std::string> named_;  ///< All names but localhost, in small letters.
    bool under_slurm_ = false;
    long hosts_ = 0;
    long cores_ = 0;
};

}  // namespace

std::optional<Cluster> read_cluster(SourcePtr file, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.error_count();
    const std::optional<JsonReader> json = JsonReader::parse(std::move(file), diagnostics);
    if (!json || !json->check_version()) return std::nullopt;
    Cluster cluster = ClusterReader(*json).read();
    return diagnostics.error_count() == errors ? std::optional(std::move(cluster)) : std::nullopt;
}

}  // namespace udop
