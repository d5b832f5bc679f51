#include "base/files.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error_testing.hpp"
#include "base/npy.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
protected:
    Files() { fs::create_directories(folder); }
    ~Files() override { fs::remove_all(folder); }

    const fs::path folder = fs::temp_directory_path() / ("udop-files-test-" + std::to_string(getpid()));
    const fs::path path = folder / "a file";
};

TEST_F(Files, ReplacesAFileAndLeavesNothingElse) {
    const std::string contents(100000, '\0');
    write_file(path, "old");
    write_file(path, contents);
    EXPECT_EQ(read_file(path), contents);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, KeepsLinksAndPermissions) {
    write_file(path, "old");
    fs::permissions(path, fs::perms::owner_all);
    fs::create_symlink(path, folder / "link");
    write_file(folder / "link", "");
    EXPECT_EQ(read_file(path), "");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST_F(Files, WritesIntoAPipe) {
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    write_file(path, "x");
    char received = 0;
    EXPECT_EQ(read(reader, &received, 1), 1);
    EXPECT_TRUE(fs::is_fifo(path));
    close(reader);
}

TEST_F(Files, NamesThePathAndTheReason) {
    const std::string name = path.string();
    EXPECT_EQ(fault_of([&] { return read_file(path); }),
              "cannot read " + name + ": No such file or directory");
    EXPECT_EQ(fault_of([&] { write_file(path / "x", ""); }),
              "cannot write " + name + "/x: No such file or directory");
    fs::create_directory(path);
    EXPECT_EQ(fault_of([&] { return read_file(path); }), "cannot read " + name + ": Is a directory");
    EXPECT_EQ(fault_of([&] { write_file(path, ""); }), "cannot write " + name + ": Is a directory");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

using Npy = Files;

/// A file with this dictionary and 64 bytes of data.
std::string npy_file(const std::string& dictionary, char version = 1) {
    std::string length(version == 1 ? 2 : 4, '\0');
    length[0] = static_cast<char>(dictionary.size());
    return "\x93NUMPY" + std::string{version, '\0'} + length + dictionary + std::string(64, '\0');
}

std::string npy_file(const std::string& type, const std::string& shape) {
    return npy_file("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }");
}

TEST_F(Npy, ReadsWhatItWrites) {
    for (int i = 0; i <= static_cast<int>(ElementType::complex128); i++) {
        for (const Point& shape : {Point{}, Point{3}, Point{2, 0, 5}}) {
            const auto type = static_cast<ElementType>(i);
            const std::string bytes = make_npy_header(type, shape);
            write_file(path, bytes + std::string(3 * size_of(type), '\0'));
            const NpyHeader header = read_npy_header(path);
            EXPECT_EQ(header.type, type);
            EXPECT_EQ(header.shape, shape);
            EXPECT_EQ(header.data_offset, std::ssize(bytes));
            EXPECT_FALSE(header.byte_swapped || header.fortran_order);
        }
    }
}

TEST_F(Npy, WritesAnAlignedHeaderThatCanGrow) {
    EXPECT_EQ(make_npy_header(ElementType::character, {7}).substr(10, 58),
              "{'descr': '|S1', 'fortran_order': False, 'shape': (7,), } ");
    for (Point shape{0}; shape.rank() < max_rank; shape.push_back(1234567)) {
        Point longest = shape;
        longest[0] = INT64_MAX;
        const std::size_t size = make_npy_header(ElementType::int32, shape).size();
        EXPECT_EQ(size % 64, 0U);
        EXPECT_EQ(make_npy_header(ElementType::int32, longest).size(), size);
    }
}

TEST_F(Npy, ReadsOtherWritersHeaders) {
    write_file(path, npy_file(R"({"shape":(2L,4L),"fortran_order":True,"descr":">f8"})", 3));
    const NpyHeader header = read_npy_header(path);
    EXPECT_EQ(header.type, ElementType::float64);
    EXPECT_EQ(header.shape, (Point{2, 4}));
    EXPECT_TRUE(header.byte_swapped && header.fortran_order);

    write_file(path, npy_file("'|b1'", "(5,)"));
    EXPECT_EQ(read_npy_header(path).type, ElementType::uint8);
}

TEST_F(Npy, DoesNotWaitForAPipe) {
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    EXPECT_EQ(fault_of([&] { return read_npy_header(path); }),
              "cannot read " + path.string() +
                  ": it is a pipe or a device, and an array can be read only from a file");
}

TEST_F(Npy, ExplainsFaults) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "it is not a NumPy .npy file"},
        {"1, 2, 3, 4, 5, 6", "it is not a NumPy .npy file"},
        {"PK\3\4 and so on", "it is an archive, as numpy.savez writes; save each array with numpy.save"},
        {"\x93NUMPY\2\1\xFF\xFF\xFF\x7F", "its header is damaged, or larger than the limit of 1 MiB"},
        {npy_file("{}", 4), "its format version 4 is unknown"},
        {npy_file("'<f4'", "(2,)").substr(0, 30), "its header is cut short"},
        {npy_file("{}"), "its header is damaged"},
        {npy_file("'<f4'", "(-2,)"), "its header is damaged"},
        {npy_file("'<f4'", "(1,1,1,1,1,1,1,1,1)"), "it has more than 8 axes"},
        {npy_file("'<f4'", "(17,)"), "it is cut short: float[17] needs 68 bytes, but it has 64"},
        {npy_file("'<f4'", "(4294967296, 4294967296)"),
         "the size of float[4294967296][4294967296] overflows"},
        {npy_file("[('x', '<f4')]", "(2,)"), "it holds records; save each field as an array of its own"},
        {npy_file("'<f2'", "(2,)"),
         "its element type '<f2' is not supported; convert it with astype() to an integer, float32, float64 "
         "or complex type"},
    };
    for (const auto& [bytes, message] : cases) {
        write_file(path, bytes);
        EXPECT_EQ(fault_of([&] { return read_npy_header(path); }),
                  "cannot read " + path.string() + ": " + message);
    }
}

}  // namespace
}  // namespace udop
