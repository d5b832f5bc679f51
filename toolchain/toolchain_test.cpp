#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "base/files.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/depfile.hpp"
#include "toolchain/gpus.hpp"
#include "toolchain/hash.hpp"
#include "toolchain/output_folder.hpp"
#include "toolchain/process.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StrEq;
using testing::ThrowsMessage;

TEST(Hasher, TellsWhereTextsEnd) {
    EXPECT_EQ(Hasher().add("ab").add("c").hex(), Hasher().add("ab").add("c").hex());
    EXPECT_NE(Hasher().add("ab").add("c").hex(), Hasher().add("a").add("bc").hex());
}

TEST(Process, GetsItsFolderEnvironmentAndFiles) {
    const ScratchFolder scratch;
    const fs::path log = scratch.path() / "log";
    const Outcome outcome = run({.words = {"sh", "-c", "ls; echo $HOME >&2; exit 3"},
                                 .folder = scratch.path(),
                                 .environment = {"HOME=here"},
                                 .output = log,
                                 .errors = log});
    EXPECT_EQ(describe(outcome), "exited with status 3");
    EXPECT_EQ(read_file(log), "log\nhere\n");
    EXPECT_EQ(describe(run({{"sh", "-c", "kill -9 $$"}})), "was killed by signal 9 (Killed)");
    EXPECT_THAT([] { run({{"no-such-program"}}); },
                ThrowsMessage<Error>(StrEq("cannot run no-such-program: No such file or directory")));
}

TEST(Process, IsKilledIfItOutlivesItsLimitAndIgnoresSigterm) {
    const Outcome outcome = run({.words = {"sh", "-c", "trap '' TERM; sleep 1000"}, .time_limit = 200ms});
    EXPECT_EQ(describe(outcome), "ran out of time");
    EXPECT_NE(outcome.signal, 0);
}

TEST(ScratchFolder, IsRemovedBeforeAnInterruptTakesEffect) {
    const fs::path parent = testing::TempDir() + "udop-interrupt-" + std::to_string(getpid());
    fs::create_directory(parent);
    const auto interrupted_work = [&] {
        try {
            const ScratchFolder scratch(parent);
            run({{"sh", "-c", "kill $PPID; sleep 1000"}});
        } catch (const Error&) {
            return;
        }
    };
    EXPECT_EXIT(interrupted_work(), testing::KilledBySignal(SIGTERM), "");
    EXPECT_TRUE(fs::is_empty(parent));
    fs::remove_all(parent);
}

TEST(ScratchFolder, SparesThoseInUseAndRemovesTheAbandoned) {
    const ScratchFolder parent;
    const ScratchFolder in_use(parent.path());
    const fs::path abandoned = in_use.path().native() + "-abandoned";
    fs::create_directories(abandoned / "build");
    fs::create_directory(parent.path() / "udop-notes");
    const ScratchFolder next(parent.path());
    EXPECT_FALSE(fs::exists(abandoned));
    EXPECT_TRUE(fs::exists(in_use.path()));
    EXPECT_TRUE(fs::exists(parent.path() / "udop-notes"));
}

TEST(Machine, HasTheNameOfItsCpu) {
    EXPECT_EQ(cpu_name({.cpu_model = "6 183 13th Gen Intel(R) Core(TM)"}), "13th Gen Intel(R) Core(TM)");
    EXPECT_EQ(cpu_name({.cpu_model = "0xd40"}), "0xd40");
}

TEST(Kernel, IsUnusableIfTheLoaderCannotFindItsLibrary) {
    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / "a:b";
    const Toolchain toolchain{.tools = {.c = Tool(), .cpp = Tool()}};
    const Kernel kernel{.link = {"-L" + folder.string(), "-lx"}};
    write_project_file(folder, {"libx.a"});
    EXPECT_EQ(why_unusable(kernel, toolchain), std::nullopt);
    write_project_file(folder, {"libx.so"});
    EXPECT_THAT(why_unusable(kernel, toolchain).value_or(""), HasSubstr("that path has a colon"));
}

TEST(Depfile, KeepsOddPaths) {
    const std::vector<std::string> paths{"/a b/$#:'\".h", "c.h"};
    EXPECT_EQ(parse_depfile(make_depfile("x.o", paths)), paths);
    EXPECT_THAT(parse_depfile("m.mod x.o : a.f90 \\\n m.mod  n.mod\n"), ElementsAre("a.f90", "n.mod"));
}

TEST(Gpus, AreKnownByAWordOfTheirModel) {
    EXPECT_EQ(architecture_of("NVIDIA A100-SXM4-80GB"), 80);
    EXPECT_EQ(architecture_of("a10"), 86);
    EXPECT_EQ(architecture_of("Tesla C1060"), std::nullopt);
}

/// Builds a project whose one rule copies a file from outside it, and counts its runs.
class Building : public testing::Test {
protected:
    Building() { write_file(header, "one"); }

    Product build() {
        const ScratchFolder folder;
        const Rule rule{
            .target = "build/x.o",
            .subject = "x",
            .folder = "build",
            .commands = {{"sh", "-c", R"(cat "$0" >build/x.o && echo "x.o: $0" >x.d && printf . >>"$1")",
                          header.string(), runs.string()}},
            .depfiles = {"x.d"}};
        return build_project({.rules = {rule}}, toolchain, folder.path()).at(rule.target);
    }

    ScratchFolder home;
    fs::path header = home.path() / "header";
    fs::path runs = home.path() / "runs";
    Toolchain toolchain{.cache_folder = home.path()};
};

TEST_F(Building, RunsAgainOnlyIfAFileThatItReadHasOtherContents) {
    const std::string first_hash = build().sources_hash;
    write_file(header, "one");
    EXPECT_EQ(build().sources_hash, first_hash);
    EXPECT_EQ(read_file(runs), ".");

    write_file(header, "two");
    const Product second = build();
    EXPECT_EQ(second.contents, "two");
    EXPECT_NE(second.sources_hash, first_hash);
}

TEST_F(Building, SurvivesADamagedOrTrimmedCache) {
    build();
    const fs::path entry = fs::directory_iterator(home.path() / "objects")->path();
    fs::resize_file(entry, fs::file_size(entry) - 1);
    EXPECT_EQ(build().contents, "one");
    BuildCache(home.path() / "objects", {}).trim(1);
    EXPECT_FALSE(fs::exists(entry));
    EXPECT_EQ(build().contents, "one");
    EXPECT_EQ(read_file(runs), "...");
}

TEST_F(Building, WarnsOnceOfACacheThatKeepsNothing) {
    std::vector<std::string> warnings;
    toolchain.on_warnings = [&](std::string_view text) { warnings.emplace_back(text); };
    write_file(home.path() / "objects", "in the way");
    EXPECT_EQ(build().contents, "one");
    EXPECT_EQ(build().contents, "one");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot write " + (home.path() / "objects").string())));
}

TEST_F(Building, BlamesAFullDiskAndNotTheRule) {
    const ScratchFolder folder;
    const Rule rule{
        .target = "x", .subject = "x", .commands = {{"env", "LC_ALL=C", "cp", header.string(), "/dev/full"}}};
    const auto build_rule = [&] { build_project({.rules = {rule}}, toolchain, folder.path()); };
    EXPECT_THAT(build_rule, ThrowsMessage<Error>(HasSubstr("is full: make room, or set TMPDIR")));
}

TEST_F(Building, SharesTheCacheBetweenCompilers) {
    std::vector<std::jthread> compilers(4);
    for (std::jthread& compiler : compilers)
        compiler = std::jthread([&] { EXPECT_EQ(build().contents, "one"); });
}

TEST(OutputFolder, IsClearedOfWhatAKilledCompilationLeft) {
    const ScratchFolder scratch;
    const fs::path out = scratch.path() / "out";
    write_project_file(out, {".udop-staging/bin/half"});
    publish(out, {{"a", "1"}});
    write_file(out / ".udop-incomplete", "");
    publish(out, {{"a", "1"}});
    EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(out), {}),
                testing::UnorderedElementsAre(out / "a", out / ".udop-output"));
}

TEST(OutputFolder, NeverFollowsItsListOutside) {
    const ScratchFolder scratch;
    write_file(scratch.path() / "precious", "");
    publish(scratch.path() / "out", {{"a/b", "1"}});
    write_file(scratch.path() / "out/.udop-output",
               "a/b\n../precious\n" + (scratch.path() / "precious").string());
    publish(scratch.path() / "out", {{"c", "2"}});
    EXPECT_TRUE(fs::exists(scratch.path() / "precious"));
    EXPECT_FALSE(fs::exists(scratch.path() / "out/a"));
}

}  // namespace
}  // namespace udop
