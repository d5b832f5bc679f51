#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "control/commands.hpp"
#include "control/report.hpp"

namespace udop::control {
namespace {
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string mpirun_line(std::vector<std::string> hosts) {
    const Options options{.timings = "t", .working_folder = "w"};
    std::string line;
    for (const std::string& word : mpirun_command({"/out", {.hosts = std::move(hosts)}}, options))
        line += " " + word;
    return line;
}

TEST(Mpirun, GivesEachHostAContextOnItsMachine) {
    EXPECT_THAT(mpirun_line({"a.invalid", "b.invalid", "a.invalid"}),
                EndsWith(" --bind-to none"
                         " -H a.invalid:2 -n 1 /out/bin/control --as-host 0 --timings t --working-folder w :"
                         " -H b.invalid:1 -n 1 /out/bin/control --as-host 1 --timings t --working-folder w :"
                         " -H a.invalid:2 -n 1 /out/bin/control --as-host 2 --timings t --working-folder w"));
}

TEST(Mpirun, KeepsToSharedMemoryOnlyOnThisMachine) {
    EXPECT_THAT(mpirun_line({"localhost", "localhost"}), HasSubstr("--mca btl self,vader"));
    EXPECT_THAT(mpirun_line({"localhost", "a.invalid"}), Not(HasSubstr("--mca btl")));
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
