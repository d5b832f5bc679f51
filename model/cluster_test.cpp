#include "model/cluster.hpp"

#include <gmock/gmock.h>

#include "model/host_names.hpp"
#include "model/model_testing.hpp"
#include "model/units.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Loaded {
    std::optional<Cluster> cluster;
    std::vector<std::string> messages;
};

Loaded load(const std::string& text) {
    const TestFolder folder;
    Diagnostics diagnostics;
    std::optional<Cluster> cluster = load_cluster(folder.write("c.json", text), diagnostics);
    return {std::move(cluster), folder.messages(diagnostics)};
}

TEST(Cluster, ReadsHowHostsAreReached) {
    const Loaded loaded = load(R"({"launcher": "slurm", "shared_files": false,
        "slurm": {"partition": "short", "time": "1-01:00:30", "setup": "module load cuda", "options": ["--qos=a"]},
        "hosts": [{"count": 2, "cores": 8}, {"cores": 4, "partition": "gpu", "features": ["avx2"]}],
        "network": {"transport": "tcp", "interface": "eth1"}})");
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Cluster cluster = loaded.cluster.value_or(Cluster());
    EXPECT_EQ(cluster.access.launcher, Launcher::slurm);
    EXPECT_EQ(cluster.access.transport, TransportKind::tcp);
    EXPECT_EQ(cluster.access.interface, "eth1");
    EXPECT_FALSE(cluster.access.shared_files);
    EXPECT_EQ(cluster.access.slurm.seconds, 25 * 3600 + 30);
    EXPECT_THAT(cluster.access.slurm.setup, ElementsAre("module load cuda"));
    EXPECT_THAT(cluster.groups.at(1).names, ElementsAre("slurm-2"));
    EXPECT_EQ(cluster.groups.at(1).partition, "gpu");
}

TEST(Cluster, ReadsEveryKey) {
    const Loaded loaded = load(R"({"version": 1, "launcher": "mpirun",
        "hosts": [{"kind": "hybrid", "count": 100, "names": "n[001-100]", "cores": 8, "memory": "24GiB",
                   "gpus": [{"model": "Tesla C1060", "memory": "4GiB"}]},
                  {"names": ["big", "fat[1-2]"], "cores": 64}],
        "network": {"transport": "mpi", "bandwidth": "40Gb/s", "latency": "2us"}})");
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Cluster cluster = loaded.cluster.value_or(Cluster());
    const HostGroup& hybrid = cluster.groups.at(0);
    EXPECT_EQ(hybrid.kind, "hybrid");
    EXPECT_EQ(hybrid.names.at(99), "n100");
    EXPECT_EQ(hybrid.cores, 8);
    EXPECT_EQ(hybrid.memory, 24L << 30);
    EXPECT_EQ(hybrid.gpus.at(0).model, "Tesla C1060");
    EXPECT_EQ(hybrid.gpus.at(0).memory, 4L << 30);
    EXPECT_THAT(cluster.groups.at(1).names, ElementsAre("big", "fat1", "fat2"));
    EXPECT_EQ(cluster.groups.at(1).memory, std::nullopt);
    EXPECT_EQ(cluster.network.bytes_per_second, 5e9);
    EXPECT_EQ(cluster.network.latency_seconds, 2e-6);
}

TEST(Cluster, LocalProcessesStandInForHosts) {
    for (const std::string names :
         {"", R"("names": "localhost",)", R"("names": ["localhost", "LOCALHOST"],)"}) {
        const Loaded loaded = load(R"({"hosts": [{)" + names + R"("count": 2, "cores": 64}]})");
        EXPECT_THAT(loaded.cluster.value_or(Cluster()).groups.at(0).names,
                    ElementsAre("localhost", "localhost"));
    }
}

TEST(Cluster, ExpandsNames) {
    EXPECT_THAT(expand_host_names("n[1-3,7]"), ElementsAre("n1", "n2", "n3", "n7"));
    EXPECT_THAT(expand_host_names("n[09-10].lab, 10.0.0.[9-10]"),
                ElementsAre("n09.lab", "n10.lab", "10.0.0.9", "10.0.0.10"));
    EXPECT_THAT(expand_host_names("r[1-2]n[0,5]"), ElementsAre("r1n0", "r1n5", "r2n0", "r2n5"));
}

TEST(Cluster, ReadsUnits) {
    for (const char* size :
         {"24GiB", "24 GiB", "24\u00A0gib", "24G", "25769803776", "24576 MiB", "25769803776 bytes"})
        EXPECT_EQ(parse_bytes(size), 24L << 30) << size;
    for (const char* size : {"24GB", "0.024 TB", "2.4e10B"}) EXPECT_EQ(parse_bytes(size), 24e9) << size;
    for (const char* rate : {"10Gb/s", "10 Gbit/s", "10Gbps", "1.25GB/s", "1250 MBps", "1.25e9"})
        EXPECT_EQ(parse_bytes_per_second(rate), 1.25e9) << rate;
    for (const char* time : {"20us", "20 µs", "0.02ms", "20000 ns", "2e-5 s"})
        EXPECT_DOUBLE_EQ(parse_seconds(time), 20e-6) << time;
}

TEST(Cluster, NamesEachMistake) {
    const auto host = [](const std::string& keys) {
        return R"({"hosts": [{"cores": 1,)"
               "\n" +
               keys + "}]}";
    };
    const auto root = [](const std::string& keys) {
        return R"({"hosts": [{"cores": 1}],)"
               "\n" +
               keys + "}";
    };
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"[]", "1:1: error: a cluster must be an object, not a list"},
        {"{}", "1:1: error: a cluster needs the key 'hosts'"},
        {R"({"hosts": []})",
         R"(1:11: error: a cluster needs at least one host [add one, as in {"cores": 8}])"},
        {R"({"hosts": [{}]})", "1:12: error: a host needs the key 'cores'"},
        {R"({"hosts": [{"cores": 0}]})", "1:22: error: 'cores' must be at least 1"},
        {R"({"hosts": [{"cores": 1.5}]})", "1:22: error: 'cores' must be a whole number"},
        {R"({"hosts": [{"cores": 1e30}]})", "1:22: error: 'cores' must be at most 65536"},
        {R"({"hosts": [{"cores": 60000, "count": 60000}]})",
         "1:12: error: a cluster may have at most 1000000 hosts and 100000000 cores"},
        {R"({"version": 2, "racks": 1})",
         "1:13: error: version 2 of this format is not supported [this udopc reads version 1; a newer one "
         "may read this file]"},
        {root(R"("launcher": "slurm", "slurm": {"time": "90"})"),
         R"(2:40: error: this time needs a unit [write it as in "30min", "2h" or "1-12:00:00"])"},
        {root(R"("launcher": "slurm", "slurm": {"account": "a\nb"})"),
         "2:43: error: 'account' must be one line, without control characters"},
        {root(R"("launcher": "mpirnu")"), "2:13: error: unknown launcher 'mpirnu' [did you mean 'mpirun'?]"},
        {root(R"("network": {"transport": "tpc"})"),
         "2:26: error: unknown transport 'tpc' [did you mean 'tcp'?]"},
        {root(R"("network": {"bandwidth": "10G"})"),
         R"(2:26: error: unknown unit 'G' [write it as in "10Gb/s" or "1.25GB/s"])"},
        {root(R"("network": {"latency": 20})"),
         R"(2:24: warning: without a unit, this is 20 seconds [write it as in "20us" or "0.1ms"])"},
        {host(R"("features": ["avx22", "sse4_2"])"),
         "2:13: warning: no code is built for a feature 'avx22' [did you mean 'avx2'?]"},
        {host(R"("memroy": 1)"), "2:1: error: unknown key 'memroy' in a host [did you mean 'memory'?]"},
        {host(R"("memory": "1,5 GB")"),
         R"(2:11: error: the comma in '1,5 GB' could mark decimals or thousands [write it as in "24GiB" or "512 MB"])"},
        {host(R"("memory": "-1GB")"),
         R"(2:11: error: 'memory' must be positive [write it as in "24GiB" or "512 MB"])"},
        {host(R"("memory": "1e9 PB")"),
         R"(2:11: error: 'memory' is too large [write it as in "24GiB" or "512 MB"])"},
        {host(R"("count": 3, "names": "n[1-2]")"),
         "2:10: error: 'count' is 3, but 'names' gives 2 [make them agree, or leave out 'count']"},
        {host(R"("names": ["n[1-3]", "N2"])"), "2:21: error: the host 'N2' is named twice"},
        {host(R"("names": "-n")"), "2:10: error: a host's name cannot start with '-'"},
        {host(R"("names": "a b")"),
         "2:10: error: 'a b' is no host name: it may have only letters, digits, '-', '.' and '_'"},
        {host(R"("names": "n[3-1]")"), "2:10: error: the range 3-1 runs backwards"},
        {host(R"("names": "n[1-")"), "2:10: error: a '[' in 'n[1-' is never closed"},
        {host(R"("names": "n[a-c]")"), "2:10: error: 'a-c' is not a range of numbers, such as 001-100"},
        {host(R"("names": "n[1-4000000000]")"), "2:10: error: these are more than 1000000 hosts"},
        {host(R"("names": "r[1-2000]n[1-2000]")"), "2:10: error: these are more than 1000000 hosts"},
    };
    for (const auto& [text, message] : cases) {
        const Loaded loaded = load(text);
        EXPECT_THAT(loaded.messages, ElementsAre("c.json:" + message)) << text;
        EXPECT_EQ(loaded.cluster.has_value(), message.find("warning") != std::string::npos) << text;
    }
}

}  // namespace
}  // namespace udop
