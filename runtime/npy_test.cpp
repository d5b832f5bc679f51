#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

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

}  // namespace
}  // namespace udop
