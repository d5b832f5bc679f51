#include <gmock/gmock.h>

#include "model/cluster.hpp"
#include "model/model_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* named =
    R"("hosts": [{"kind": "small", "names": "n[1-4]", "cores": 1}, {"kind": "big", "names": "b", "cores": 2}])";
constexpr const char* counted =
    R"("launcher": "slurm", "hosts": [{"kind": "a", "count": 3, "cores": 1}, {"kind": "b", "count": 2, "cores": 1}])";

std::pair<Network, std::vector<std::string>> load(const std::string& hosts, const std::string& switches) {
    const TestFolder folder;
    Diagnostics diagnostics;
    const std::string text = "{" + hosts + R"(, "network": {"switches": [)" + switches + "]}}";
    const std::optional<Cluster> cluster = load_cluster(folder.write("c.json", text), diagnostics);
    return {cluster.value_or(Cluster()).network, folder.messages(diagnostics)};
}

TEST(Switches, ParentsComeBeforeTheirChildren) {
    const auto [network, messages] =
        load(named, R"({"name": "s1", "hosts": ["n[1,3]", "B"], "uplink": "8Gb/s"},
        {"name": "s2", "hosts": "n[2,4]"}, {"name": "top", "switches": "s[1-2]"})");
    ASSERT_THAT(messages, ElementsAre());
    EXPECT_EQ(network.switches.at(0).name, "top");
    EXPECT_EQ(network.switches.at(0).parent, std::nullopt);
    EXPECT_EQ(network.switches.at(1).parent, 0);
    EXPECT_EQ(network.switches.at(1).bytes_per_second, 1e9);
    EXPECT_THAT(network.switch_of_host, ElementsAre(1, 2, 1, 2, 1));
}

TEST(Switches, CountsTakeTheNextHostsOfAKind) {
    const auto [network, messages] =
        load(counted, R"({"name": "x", "hosts": [{"kind": "a", "count": 2}, {"kind": "b", "count": 1}]},
        {"name": "y", "hosts": {"count": 2}})");
    ASSERT_THAT(messages, ElementsAre());
    EXPECT_THAT(network.switch_of_host, ElementsAre(0, 0, 1, 0, 1));
}

TEST(Switches, MistakesAreNamed) {
    const auto refuses = [](const char* hosts, const std::string& switches, const char* message) {
        EXPECT_THAT(load(hosts, switches).second, ElementsAre(HasSubstr(message))) << switches;
    };
    const std::string all = R"({"name": "all", "hosts": "n[1-4],b"}, )";
    refuses(named, R"({"name": "s", "hosts": "n[1-5]"})", "the cluster has no host named 'n5'");
    refuses(named, R"({"name": "s", "hosts": "n[1-3]"})", "host 'n4' and 1 more are on no switch");
    refuses(named, R"({"hosts": "n1"})", "name");
    refuses(named, all + R"({"name": "t", "hosts": "n2"})", "the host 'n2' is on switch 'all' already");
    refuses(named, all + R"({"name": "all"})", "there is a switch 'all' already");
    refuses(named, all + R"({"name": "t", "switches": "al"})",
            "there is no switch 'al' [did you mean 'all'?]");
    refuses(named, all + R"({"name": "t", "uplink": "fast"})", "40Gb/s");
    refuses(named, all + R"({"name": "t", "switches": "all"}, {"name": "u", "switches": ["all"]})",
            "the switch 'all' is under 't' already");
    refuses(named, all + R"({"name": "t", "switches": "u,all"}, {"name": "u", "switches": "t"})",
            "the switch 't' is under itself");
    refuses(counted, R"({"name": "s", "hosts": "n1"})", "go by number");
    refuses(counted, R"({"name": "s", "hosts": {"kind": "c", "count": 1}})", "no hosts of kind 'c'");
    refuses(counted, R"({"name": "s", "hosts": {"kind": "b", "count": 3}})",
            "'count' is 3, but the other switches leave 2 of these hosts");
}

}  // namespace
}  // namespace udop
