#include <gmock/gmock.h>

#include "model/cluster_reader.hpp"
#include "model/host_names.hpp"
#include "prober/description.hpp"
#include "prober/slurm_nodes.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

constexpr long gibibyte = 1L << 30;

constexpr const char* nodes =
    "NodeName=c1 CoresPerSocket=16 CPUTot=64 AvailableFeatures=ib,zen,rack1 Gres=(null) RealMemory=128100 "
    "Sockets=2 State=IDLE Partitions=all,short\n"
    "NodeName=c2 CoresPerSocket=16 CPUTot=64 AvailableFeatures=ib,zen,rack1 Gres=(null) RealMemory=128050 "
    "Sockets=2 State=ALLOCATED Partitions=all\n"
    "NodeName=c3 CoresPerSocket=16 CPUTot=64 AvailableFeatures=ib,zen,rack2 Gres=(null) RealMemory=128100 "
    "Sockets=2 State=MIXED Partitions=all\n"
    "NodeName=c4 CoresPerSocket=16 CPUTot=64 AvailableFeatures=ib Gres=(null) RealMemory=128100 Sockets=2 "
    "State=IDLE+DRAIN Partitions=all Reason=bad fan\n"
    "NodeName=g1 CoresPerSocket=8 CPUTot=16 AvailableFeatures=ib,a100 Gres=gpu:a100:4(S:0,1),mps:400 "
    "RealMemory=9000 Sockets=2 CoreSpecCount=2 MemSpecLimit=808 State=IDLE Partitions=all\n"
    "NodeName=x1 CoresPerSocket=1 CPUTot=1 Gres=gpu:2 RealMemory=1 Sockets=1 State=IDLE Partitions=allx\n";

TEST(Prober, WritesNamesAsRangesThatReadBack) {
    for (const char* pattern : {"n[1-3,7,9-11]", "n[008-012]", "alpha,n5,r1n[1-2].lab2,r2n[1-2].lab2",
                                "10.0.0.[1-9]", "n[9,09-10]", "n12345678901", "[7-8]"}) {
        const std::vector<std::string> names = expand_host_names(pattern);
        EXPECT_EQ(compress_host_names({names.rbegin(), names.rend()}), pattern);
    }
    const std::vector<std::string> mixed{"n1", "n01", "n2", "n002", "n10", "n099", "n100"};
    EXPECT_THAT(expand_host_names(compress_host_names(mixed)), UnorderedElementsAreArray(mixed));
}

TEST(Prober, NamesFeaturesAsKernelsDo) {
    const HostGroup x86 = describe_machine({.architecture = "x86",
                                            .cpu_model = "6 85 Intel(R) Xeon(R) 6148",
                                            .cpu_features = {"fpu", "pni", "sse4_1", "bmi1", "amx_tile"}});
    EXPECT_EQ(x86.cpu, "Intel(R) Xeon(R) 6148");
    EXPECT_EQ(x86.features, (std::vector<std::string>{"amx-tile", "bmi", "sse2", "sse3", "sse4.1", "ssse3"}));
    const HostGroup arm = describe_machine(
        {.architecture = "arm", .cpu_model = "0xd40", .cpu_features = {"asimd", "sve", "evtstrm"}});
    EXPECT_EQ(arm.features, (std::vector<std::string>{"neon", "sve"}));
}

TEST(Prober, JoinsHostsThatDifferOnlyInALittleMemory) {
    const std::vector<HostGroup> kinds =
        join_alike({{.names = {"a1"}, .cores = 8, .memory = 64 * gibibyte},
                    {.names = {"fat"}, .cores = 8, .memory = 512 * gibibyte},
                    {.names = {"g"}, .cores = 8, .memory = 64 * gibibyte, .gpus = {{"T4"}}},
                    {.names = {"a2"}, .cores = 8, .memory = 63 * gibibyte}});
    ASSERT_EQ(kinds.size(), 3);
    EXPECT_THAT(kinds[0].names, ElementsAre("a1", "a2"));
    EXPECT_EQ(kinds[0].memory, 63 * gibibyte);
    EXPECT_THAT((std::vector{kinds[0].kind, kinds[1].kind, kinds[2].kind}),
                ElementsAre("cpu8", "cpu8-2", "gpu1"));
}

TEST(Prober, ReadsWhatSlurmHandsOut) {
    EXPECT_EQ(choose_partition("short\nall*\n", ""), "all");
    EXPECT_THROW(choose_partition("short\nall*\n", "al"), DiagnosticError);
    const Partition partition = read_partition(nodes, "all");
    EXPECT_THAT(partition.unavailable, ElementsAre("c4"));
    ASSERT_EQ(partition.kinds.size(), 3);
    EXPECT_THAT(partition.kinds[0].names, ElementsAre("c1", "c2"));
    EXPECT_EQ(partition.kinds[0].cores, 32);
    EXPECT_EQ(partition.kinds[0].memory, 128050L << 20);
    EXPECT_EQ(partition.kinds[2].cores, 14);
    EXPECT_EQ(partition.kinds[2].memory, 8 * gibibyte);
    EXPECT_EQ(partition.kinds[2].gpus, 4);
    EXPECT_EQ(constraint_for({"c1", "c2", "c3"}, partition), "zen");
    EXPECT_EQ(constraint_for({"g1"}, partition), "a100");
    EXPECT_EQ(read_partition(nodes, "allx").kinds.at(0).memory, std::nullopt);
}

TEST(Prober, WritesAFatTreeAsATreeThatLoads) {
    constexpr const char* topology =
        "SwitchName=s0 Level=0 LinkSpeed=1 Nodes=c[1,3]\nSwitchName=s1 Level=0 LinkSpeed=1 Nodes=c2,g1\n"
        "SwitchName=s2 Level=0 LinkSpeed=1 Nodes=x1\n"
        "SwitchName=top1 Level=1 LinkSpeed=1 Nodes=c[1-3],g1,x1 Switches=s[0-2]\n"
        "SwitchName=top2 Level=1 LinkSpeed=1 Nodes=c[1-3],g1,x1 Switches=s[0-2]\n";
    Cluster cluster{.groups = {{.kind = "c", .names = {"c1", "c2", "c3"}}, {.kind = "g", .names = {"g1"}}},
                    .network = {.bytes_per_second = 1.18e8, .latency_seconds = 1.2345e-3},
                    .access = {.launcher = Launcher::slurm, .slurm = {.partition = "all"}}};
    ASSERT_TRUE(read_topology(topology, cluster));
    const Json json = cluster_json(cluster, true);
    EXPECT_EQ(json.at("network").at("bandwidth").string(), "944Mb/s");
    Diagnostics diagnostics;
    const Network network =
        read_cluster(std::make_shared<SourceFile>(SourceFile{"c.json", json.dump()}), diagnostics)
            .value_or(Cluster())
            .network;
    EXPECT_EQ(render(diagnostics), "");
    EXPECT_DOUBLE_EQ(network.latency_seconds, 1.23e-3);
    EXPECT_EQ(network.switches.size(), 3);
    EXPECT_THAT(network.switch_of_host, ElementsAre(1, 1, 2, 2));

    Cluster stray{.groups = {{.names = {"c1", "z"}}}};
    EXPECT_FALSE(read_topology(topology, stray));
    EXPECT_TRUE(stray.network.switches.empty());
}

}  // namespace
}  // namespace udop
