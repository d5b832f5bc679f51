#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "codegen/flags.hpp"
#include "codegen/job_script.hpp"
#include "codegen/roles.hpp"
#include "codegen/straight_code.hpp"
#include "codegen/text.hpp"

namespace udop {
namespace {
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

TEST(Text, StaysText) {
    EXPECT_EQ(c_string("a\"\\\n1?"), R"("a\"\\\0121\?")");
    EXPECT_EQ(comment_text("a*/b/*\n\\"), "a* /b/ *  ");
    EXPECT_EQ(shell_word("-I/a.b"), "-I/a.b");
    EXPECT_EQ(shell_word("it's $x"), R"('it'\''s $x')");
    EXPECT_EQ(include_name("/a \"b\".c"), "</a \"b\".c>");
    EXPECT_THROW(include_name("/a\">.c"), Error);
}

TEST(Text, HoldsNoTrigraph) {
    EXPECT_EQ(comment_text("?\?/"), "? ?/");
    EXPECT_EQ(include_name("/why?\?/a.c"), "\"/why?\\\n?/a.c\"");
    EXPECT_THROW(include_name("/a\nb.c"), Error);
}

TEST(JobScript, QuotesWhatSbatchWouldSplitOrCut) {
    const Plan plan{
        .program = {.hosts = {"slurm-0"}},
        .access = {.slurm = {.partition = "a b", .account = R"("x\)", .options = {"--comment it's #1"}}},
        .claims = {{.constraint = "a&b|$(c)"}}};
    EXPECT_THAT(job_directives(plan), testing::EndsWith(R"(
#SBATCH --partition="a b"
#SBATCH --constraint=a&b|$(c)
#SBATCH --account="\"x\\"
#SBATCH --comment="it's #1"
)"));
}

TEST(StraightCode, NamesTheKernelsThatAreLinked) {
    const Dataflow flow{.nodes = {{.name = "file"}, {.name = "show"}, {.name = "alone"}}};
    const auto symbol_of = [](int node) { return node == 0 ? "" : "udop_show"; };
    const StraightCode code = straight_code(flow, {{.nodes = {0, 1}}, {.nodes = {2}}}, symbol_of);
    EXPECT_THAT(code.functions, testing::ContainsRegex(R"(call\(0\) &&\s+relay.call\(1, udop_show.fire\);)"));
    EXPECT_THAT(code.argument, testing::HasSubstr(R"({"file, show", straight_run_0})"));
    EXPECT_EQ(straight_code(flow, {{.nodes = {2}}}, symbol_of).inclusion, "");
}

TEST(Flags, AreExactUnlessTheKernelAsksOtherwise) {
    const CommandWord exact = CommandWord::variable("EXACT_FLAGS");
    EXPECT_THAT(compile_words({.flags = {"-mfma"}}, Language::c), Contains(exact));
    EXPECT_THAT(compile_words({.flags = {"-Ofast"}}, Language::c), Not(Contains(exact)));
    EXPECT_THAT(compile_words({.features = {"avx2", "fma"}}, Language::c), Contains(CommandWord("-mfma")));
    EXPECT_THAT(compile_words({.language = Language::cuda}, Language::cuda),
                Contains(CommandWord("--fmad=false")));
    EXPECT_THAT(compile_words({.language = Language::cuda, .flags = {"--fmad=true"}}, Language::cuda),
                Not(Contains(CommandWord("--fmad=false"))));
}

TEST(Flags, ReachASourceInAnotherLanguageOnlyIfItKnowsThem) {
    const Words words =
        compile_words({.language = Language::cuda, .flags = {"-D", "N=1", "-maxrregcount=32"}}, Language::c);
    EXPECT_EQ(words.back(), CommandWord("-DN=1"));
}

TEST(Flags, LetAProgramFindTheUsersLibraries) {
    const Kernel kernel{.flags = {"-fopenmp"}, .link = {"fftw3", "-L", "/my lib", "-l", "x"}};
    EXPECT_THAT(link_words(kernel),
                ElementsAre(CommandWord("-fopenmp"), CommandWord(CommandWord::Kind::package_libs, "fftw3"),
                            CommandWord("-L/my lib"), CommandWord("-Xlinker"), CommandWord("-rpath"),
                            CommandWord("-Xlinker"), CommandWord("/my lib"), CommandWord("-lx")));
    EXPECT_THAT(packages_of(kernel), ElementsAre("fftw3"));
}

TEST(Flags, NeverHaveTheLoaderSplitAFolder) {
    EXPECT_THAT(link_words({.link = {"-L/a:b"}}), ElementsAre(CommandWord("-L/a:b")));
}

TEST(Roles, GroupTheHostsThatRunTheSameNodes) {
    const Program program{
        .flow = {.nodes = {{.name = "read", .outputs = {{"out"}}}, {.name = "blur", .inputs = {{"in"}}}},
                 .links = {{.from = {0, 0}, .to = {1, 0}, .delay = 2}}},
        .stages = {{.workers = {{2}}},
                   {.kernel = "blur_c", .parts = {2, 2}, .workers = {{0}, {1}, {2}, {3}}}},
        .hosts = {"a", "b", "c", "d"}};
    const std::vector<HostRole> roles = roles_of(program);
    ASSERT_EQ(roles.size(), 2);
    EXPECT_THAT(roles[1].nodes, ElementsAre(0, 1));
    EXPECT_EQ(describe(roles[0], program),
              "// The program of hosts 0-1, 3.\n"
              "//\n"
              "// Stages:\n"
              "//   blur: blur_c, 4 workers in all, split 2 x 2\n"
              "// Channels:\n"
              "//   read.out -> blur.in (delay 2)");
}

}  // namespace
}  // namespace udop
