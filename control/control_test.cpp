#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "base/error.hpp"
#include "base/slurm_request.hpp"
#include "control/allocation.hpp"
#include "control/host_environment.hpp"
#include "control/mpirun.hpp"
#include "control/poller.hpp"
#include "control/progress.hpp"
#include "control/report.hpp"
#include "control/timeline.hpp"

namespace udop::control {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string mpirun_line(const std::string& library, const Words& hosts) {
    return join(mpirun_command({"mpirun", library}, {}, hosts, {"agent"}), " ");
}

TEST(Mpirun, PutsEachRankOnItsMachine) {
    const Words hosts{"a.invalid", "b.invalid", "a.invalid"};
    EXPECT_THAT(mpirun_line("Open MPI 5", hosts),
                testing::ContainsRegex(
                    "none -H a.invalid:2 -n 1 [^:]*agent : -H b.invalid:1 -n 1 [^:]*agent : -H a"));
    EXPECT_EQ(mpirun_line("MPICH", hosts),
              "mpirun -bind-to none -hosts a.invalid:1,b.invalid:1,a.invalid:1 -n 3 agent");
}

TEST(Mpirun, KeepsToSharedMemoryOnlyOnThisMachine) {
    EXPECT_THAT(mpirun_line("Open MPI 4", {"localhost", "localhost"}), HasSubstr("--mca btl self,vader"));
    EXPECT_THAT(mpirun_line("Open MPI 4", {"localhost", "a.invalid"}), Not(HasSubstr("--mca btl")));
}

TEST(Gpus, KeepTheirPlannedNumbersWhateverTheList) {
    EXPECT_EQ(visible_gpus({0, 1}, std::nullopt, false).list, std::nullopt);
    EXPECT_EQ(visible_gpus({0, 1}, "1,0", false).list, "0,1");
    EXPECT_EQ(visible_gpus({1}, "3,1", false).list, "0,1");
    EXPECT_EQ(visible_gpus({0, 1}, "10,3,2", false).list, "2,3,10");
    EXPECT_EQ(visible_gpus({0}, "GPU-b,GPU-a", false).list, "GPU-a,GPU-b");
    for (const char* list : {"", "-1,0,1", "1", "2,2"}) {
        EXPECT_EQ(visible_gpus({0, 1}, list, false).list, std::nullopt);
        EXPECT_THAT(visible_gpus({0, 1}, list, false).warning, HasSubstr("set aside"));
    }
}

TEST(Gpus, CountWithinWhatSlurmGave) {
    EXPECT_EQ(visible_gpus({1}, "1,3", true).list, "1,3");
    EXPECT_THROW(visible_gpus({1}, "1", true), Error);
}

TEST(Job, IsHeterogeneousOnlyForUnlikeHosts) {
    EXPECT_EQ(job_parts({{.cores = 4}, {.cores = 4}, {.cores = 1}}).size(), 1);
    EXPECT_EQ(job_parts({{.cores = 64}, {.cores = 1}, {.cores = 1}}).back().hosts, 2);
    EXPECT_EQ(job_parts({{.gpus = 1}, {}}).size(), 2);
    EXPECT_EQ(job_parts({{.kind = "a"}, {.kind = "b"}, {.kind = "a"}}).size(), 3);
}

TEST(Job, AsksForAMarginThatTheNodesHave) {
    constexpr long gibibyte = 1L << 30;
    EXPECT_EQ(mebibytes_to_ask({.planned_bytes = gibibyte}), 1536 + 512 + 32);
    EXPECT_EQ(mebibytes_to_ask({.planned_bytes = 8 * gibibyte, .memory = 10 * gibibyte}), 9216);
    EXPECT_EQ(mebibytes_to_ask({.has_unknown_sizes = true}), std::nullopt);
    EXPECT_EQ(minutes_to_ask({}, 3600), 130);
    EXPECT_EQ(minutes_to_ask({.seconds = 61}, 3600), 2);
    const SlurmSettings site{.partition = "all", .account = "us", .options = {"--mem-per-cpu 1G"}};
    EXPECT_THAT(
        allocation_options(site, {3, {.partition = "gpu", .cores = 4, .gpus = 2}}, 5),
        ElementsAre("--nodes=3", "--ntasks-per-node=1", "--cpus-per-task=4", "--threads-per-core=1",
                    "--gres=gpu:2", "--time=5", "--partition=gpu", "--account=us", "--mem-per-cpu=1G"));
}

TEST(Allocation, GivesEachHostANodeThatFits) {
    const std::vector<AllocatedNode> nodes = parse_allocation(
                                                 "JobId=1 JobName=x\n   NumNodes=3\n"
                                                 "     Nodes=a CPU_IDs=0-3,8 Mem=0 GRES=gpu:h100:2(IDX:0,2)\n"
                                                 "     Nodes=b CPU_IDs=0-4 Mem=100 GRES=\n"
                                                 "     Nodes=c CPU_IDs=7 Mem=100 GRES=\n")
                                                 .at(0);
    EXPECT_THAT(choose_nodes(nodes, {{}, {.cores = 5}, {.gpus = 2}}), ElementsAre("c", "b", "a"));
    const auto too_wide = [&] { choose_nodes(nodes, {{.cores = 6}}); };
    EXPECT_THAT(too_wide,
                ThrowsMessage<Error>(HasSubstr("needs 6 cores and 0 GPUs, and a offers 5 cores and 2 GPUs")));
    EXPECT_EQ(parse_slurm_time("1-01:02:03"), 90123);
    EXPECT_EQ(parse_slurm_time("UNLIMITED"), std::nullopt);
}

TEST(StopRequests, CountOneSignalByTwoRoutesOnce) {
    StopRequests requests;
    EXPECT_TRUE(requests.add(SIGTERM, 1));
    EXPECT_FALSE(requests.add(SIGTERM, 1.01));
    EXPECT_TRUE(requests.is_gentle());
    EXPECT_TRUE(requests.add(SIGTERM, 2));
    EXPECT_FALSE(requests.is_gentle());
}

TEST(Progress, FollowsWhatHasLongestToGo) {
    const Meter source{.name = "source", .done = 1, .total = 1, .has_ended = true};
    const Meter loop{.name = "jacobi", .done = 0.25, .total = 1, .iteration = 200, .seconds = 1500};
    const Meter sink{.name = "sink", .total = 1};
    EXPECT_EQ(progress_line({{1, {source, sink}}, {1, {loop}}}, 1501),
              "jacobi: 25%, iteration 200, 25:01 elapsed, 1:15:00 left");
    EXPECT_EQ(progress_line({{1, {{.name = "read", .done = 7}}}}, 5), "read: 7 tokens, 0:05 elapsed");
}

TEST(ClockOffset, TrustsTheQuickestRoundTrip) {
    ClockOffset clock;
    clock.add_round_trip(0, 5900, 1000);
    clock.add_round_trip(2000, 7050, 2100);
    clock.add_round_trip(3000, 8010, 3500);
    EXPECT_EQ(clock.nanoseconds(), 5000);
}

TEST(Report, SplitsEachNodesTime) {
    const Timings timings{{{"source", 1, 1, 0.25, 0.25}, {"jacobi", 1, 800, 2, 1.5, 5e10}}, 4096};
    EXPECT_EQ(report_table(timings, 2.5),
              "node      firings   kernel s    other s     GFLOPS\n"
              "source          1      0.250      0.000\n"
              "jacobi          1      1.500      0.500     25.000\n"
              "The run took 2.500 s and sent 4096 bytes between hosts.\n");
}

TEST(Report, ShowsOnlyTheSlowestOfManyNodes) {
    Timings timings;
    for (int i = 0; i < 25; i++) timings.stages.push_back({"n" + std::to_string(i), 1, 1, 1.0 * i});
    EXPECT_THAT(report_table(timings, 1), HasSubstr("5.000\n(report.json has 5 faster nodes)\n"));
    EXPECT_EQ(report_json(timings, 1).at("stages").object().size(), 25);
}

}  // namespace
}  // namespace udop::control
