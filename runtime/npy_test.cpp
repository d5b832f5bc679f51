#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <numeric>

#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/rig_testing.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;

class NpyNodes : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder); }
    void TearDown() override { fs::remove_all(folder); }

    Outcome write_counter(long limit, bool stream) {
        Rig rig;
        const int counter = rig.counter(limit);
        rig.connect({counter, 0},
                    {rig.builtin(Builtin::write_npy, {{"path", path}, {"stream", stream}}, 1, 0), 0});
        return rig.run();
    }

    /// Streams the file as rows with the given axes.
    std::pair<std::vector<Numbers>, std::string> read_rows(const std::vector<std::string>& axes = {}) {
        Rig rig;
        const int reader = rig.builtin(Builtin::read_npy, {{"path", path}, {"stream", true}}, 0, 1);
        rig.node(reader).stream = true;
        rig.node(reader).outputs[0] = port_of("out", axes);
        const auto& recorded = rig.record({reader, 0});
        const std::string failure = rig.run().failure;
        return {recorded, failure};
    }

    fs::path folder = fs::temp_directory_path() / ("udop-npy-nodes-" + std::to_string(getpid()));
    std::string path = folder / "numbers.npy";
};

TEST_F(NpyNodes, AStreamOfAnyLengthComesBack) {
    for (const Numbers& numbers : {Numbers{0, 1, 2}, Numbers{}}) {
        EXPECT_EQ(write_counter(std::ssize(numbers), true).failure, "");
        EXPECT_EQ(read_rows(), std::pair(scalars(numbers), std::string()));
    }
}

TEST_F(NpyNodes, AFailedRunLeavesTheEarlierResultAndNothingElse) {
    write_file(path, "earlier");
    EXPECT_EQ(write_counter(2, false).failure,
              "node 'builtin' failed in firing 1: it got a second token for " + path +
                  "; set \"stream\": true to write them all");
    EXPECT_EQ(write_counter(0, false).warnings,
              std::vector{"node 'builtin' got no token, so it did not write " + path});
    EXPECT_EQ(read_file(path), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(NpyNodes, AFileThatNoLongerFitsIsAnError) {
    write_counter(3, true);
    EXPECT_EQ(read_rows({"2"}).second,
              "node 'builtin' failed: " + path +
                  " holds int64[3], but the program was compiled for int64[any][2]; run udopc again");
}

TEST_F(NpyNodes, ColumnMajorBigEndianFilesReadTheSame) {
    std::string file = make_npy_header(ElementType::int64, {2, 3});
    file.replace(file.find("<i8"), 3, ">i8");
    file.replace(file.find("False"), 5, "True ");
    for (const char number : {1, 4, 2, 5, 3, 6}) file.append(7, '\0').push_back(number);
    write_file(path, file);
    EXPECT_EQ(read_rows({"3"}).first, (std::vector<Numbers>{{1, 2, 3}, {4, 5, 6}}));
}

TEST_F(NpyNodes, SharesAreReadAndWrittenWhereTheyLie) {
    for (const bool stream : {false, true}) {
        for (const bool column_major : {false, true}) {
            const Point shape{5, 3, 7};
            Numbers numbers(Box::of_shape(shape).volume());
            std::iota(numbers.begin(), numbers.end(), 0);
            const std::string header = make_npy_header(ElementType::int64, shape);
            const auto bytes_of = [](const Numbers& all) {
                return std::string(reinterpret_cast<const char*>(all.data()), all.size() * sizeof(long));
            };
            Numbers columns;
            for_each_point(Box::of_shape({7, 3, 5}),
                           [&](const Point& at) { columns.push_back(at[2] * 21 + at[1] * 7 + at[0]); });
            write_file(path, column_major ? std::string(header).replace(header.find("False"), 5, "True ") +
                                                bytes_of(columns)
                                          : header + bytes_of(numbers));

            Rig rig;
            const std::string copy = folder / "copy.npy";
            const int reader = rig.builtin(Builtin::read_npy, {{"path", path}, {"stream", stream}}, 0, 1);
            const int writer = rig.builtin(Builtin::write_npy, {{"path", copy}, {"stream", stream}}, 1, 0);
            const std::vector<std::string> axes =
                stream ? std::vector<std::string>{"B", "C"} : std::vector<std::string>{"A", "B", "C"};
            for (const int index : {reader, writer}) {
                Node& node = rig.node(index);
                (index == reader ? node.outputs : node.inputs)[0] = port_of("port", axes, axes);
                for (const std::string& axis : axes) {
                    node.split.push_back(static_cast<int>(node.dimensions.size()));
                    node.dimensions.push_back({axis, shape[axis[0] - 'A']});
                }
                rig.program.stages[index].parts = Point::filled(static_cast<int>(axes.size()), 1);
            }
            rig.node(reader).stream = stream;
            rig.connect({reader, 0}, {writer, 0});
            for (unsigned seed = 0; seed < 8; seed++) {
                rig.scatter(seed, 1 + seed % 3);
                ASSERT_EQ(rig.run([](int, HostServices& services) { services.run_name = "test"; }).failure,
                          "");
                ASSERT_EQ(read_file(copy), header + bytes_of(numbers)) << "seed " << seed;
                fs::remove(copy);
                ASSERT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
            }
        }
    }
}

TEST_F(NpyNodes, HostsThatDoNotShareTheFolderWriteNoFile) {
    Rig rig;
    const int source =
        rig.add({.name = "source", .outputs = {port_of("out", {"N"})}, .dimensions = {{"N", 4}}},
                [](udop_call*) { return 0; });
    const int writer = rig.builtin(Builtin::write_npy, {{"path", path}, {"stream", false}}, 1, 0);
    rig.node(writer).inputs[0] = port_of("in", {"N"}, {"N"});
    rig.node(writer).dimensions = {{"N", 4}};
    rig.node(writer).split = {0};
    rig.connect({source, 0}, {writer, 0});
    rig.program.hosts.assign(2, "localhost");
    rig.program.stages[writer] = {.parts = {2}, .workers = {{0}, {1}}};
    // With names of their own, they miss each other's drafts as they would in separate folders.
    const Outcome outcome =
        rig.run([](int host, HostServices& services) { services.run_name = std::to_string(host); });
    EXPECT_TRUE(
        outcome.failure.starts_with("node 'builtin' failed: its hosts do not share the folder of " + path))
        << outcome.failure;
    EXPECT_FALSE(fs::exists(path));
}

TEST_F(NpyNodes, AFailureAfterTheWriterHasFinishedStillKeepsTheEarlierResult) {
    write_file(path, "earlier");
    Rig rig;
    const int counter = rig.counter(1);
    rig.connect({counter, 0},
                {rig.builtin(Builtin::write_npy, {{"path", path}, {"stream", false}}, 1, 0), 0});
    const int late = rig.add({.name = "late", .stream = true, .effects = true},
                             [](udop_call* call) { return call->firing < 100 ? 0 : -1; });
    EXPECT_EQ(rig.run().failure,
              "node '" + rig.node(late).name + "' failed in firing 100: kernel late_kernel returned -1");
    EXPECT_EQ(read_file(path), "earlier");
}

TEST_F(NpyNodes, AnInterruptedRunWritesBesideAnEarlierResult) {
    write_file(path, "earlier");
    Drain drain;
    drain.request();
    Rig rig;
    const int counter = rig.counter(endless);
    const int writer = rig.builtin(Builtin::write_npy, {{"path", path}, {"stream", true}}, 1, 0);
    rig.connect({counter, 0}, {writer, 0});
    rig.program.hosts.assign(3, "localhost");
    rig.program.stages[counter].workers = {{1}};
    rig.program.stages[writer].workers = {{2}};
    const Outcome outcome =
        rig.run([&](int host, HostServices& services) { services.drain = host == 1 ? &drain : nullptr; });

    const std::string partial = folder / "numbers.partial.npy";
    EXPECT_EQ(outcome.warnings, std::vector{"the run was interrupted, so node 'builtin' wrote " + partial +
                                            " and not " + path});
    EXPECT_EQ(read_file(path), "earlier");
    EXPECT_EQ(read_npy_header(partial).shape, Point{1});
}

}  // namespace
}  // namespace udop
