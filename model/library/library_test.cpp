#include <gmock/gmock.h>

#include "model/library/library_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string udop(const std::string& name) { return annotate("UDOP " + name + "; - int out"); }

std::string block(const std::string& name, const std::string& udop = "U") {
    return annotate("KERNEL " + name + "; > " + udop + "; @cpu");
}

std::string whole_kernel(const std::string& name, const std::string& udop = "U") {
    return block(name, udop) + "void " + name + "(int *out) {}\n";
}

std::vector<std::string> kernel_names(const Component& component) {
    std::vector<std::string> names;
    names.reserve(component.kernels.size());
    for (const Kernel& found : component.kernels) names.push_back(found.name);
    return names;
}

TEST(Library, AlwaysHasTheBuiltInUdops) {
    const TestLibrary loaded({});
    std::vector<std::string> names;
    for (const auto& [name, component] : loaded.library)
        if (component->udop.builtin && component->kernels.empty()) names.push_back(name);
    EXPECT_THAT(names,
                ElementsAre("Collect", "Deal", "Every", "Merge", "ReadNpy", "Take", "Window", "WriteNpy"));
    EXPECT_TRUE(loaded["WriteNpy"].udop.effects);
    EXPECT_TRUE(loaded["Deal"].udop.inputs.at(0).any_shape && loaded["Deal"].udop.outputs.empty());
}

TEST(Library, ReadsAFolderButNotWhatIsHiddenOrGenerated) {
    const TestLibrary loaded({{"u.udop", udop("U")},
                              {"deep/er/a.c", whole_kernel("a")},
                              {"b.cpp", whole_kernel("b")},
                              {".old/a.c", whole_kernel("a")},
                              {"a.c~", whole_kernel("a")},
                              {"out/.udop-output", ""},
                              {"out/a.c", whole_kernel("a")}},
                             {".", "deep", "deep/../b.cpp"});
    EXPECT_THAT(loaded.messages, IsEmpty());
    EXPECT_THAT(kernel_names(loaded["U"]), ElementsAre("b", "a"));
}

TEST(Library, CountsALinkedFileOrFolderOnce) {
    const TestFolder folder({{"a.c", udop("U") + whole_kernel("a")}});
    std::filesystem::create_symlink("a.c", folder / "b.c");
    std::filesystem::create_directory_symlink(".", folder / "again");
    Diagnostics diagnostics;
    EXPECT_EQ(load_library({{folder.path()}}, {}, diagnostics).at("U")->kernels.size(), 1);
    EXPECT_THAT(folder.messages(diagnostics), IsEmpty());
}

TEST(Library, FollowsLocalHeadersAndIgnoresOtherComments) {
    const TestLibrary loaded(
        {{"inc/u.h", "#include \"u.h\"\n" + udop("U")},
         {"a.c",
          "#include \"inc/u.h\"\n#include \"elsewhere.h\"\n/// UDOP kernels, for tests\n/// - int x\n/// "
          "@file\n"
          "/*\n" +
              udop("U") + "*/\n#if 0\n" + udop("U") + "#endif\n/// Doxygen first.\n" + whole_kernel("a")}},
        {"a.c"});
    EXPECT_THAT(loaded.messages, IsEmpty());
    EXPECT_THAT(kernel_names(loaded["U"]), ElementsAre("a"));
}

TEST(Library, LetsIncludedNamesHideStandardOnes) {
    const TestLibrary loaded({{"standard/s.c", udop("U") + whole_kernel("a") + udop("V") +
                                                   whole_kernel("b", "V") + whole_kernel("c", "V")},
                              {"mine.c", udop("U") + whole_kernel("d") + whole_kernel("b", "V") +
                                             whole_kernel("e", "V") + udop("Take")}});
    EXPECT_THAT(loaded.messages, IsEmpty());
    EXPECT_THAT(kernel_names(loaded["U"]), ElementsAre("d"));
    EXPECT_THAT(kernel_names(loaded["V"]), ElementsAre("c", "b", "e"));
    EXPECT_EQ(loaded["V"].kernels.at(1).file, loaded.folder / "mine.c");
    EXPECT_FALSE(loaded["Take"].udop.builtin);
}

TEST(Library, FindsTheFileThatDefinesAKernel) {
    struct Case {
        TestFolder::Files files;
        std::string file;
        Language language;
        std::size_t sources;
    };
    const std::string body = "void k(int *out) {}\n";
    const std::string declaration = udop("U") + block("k");
    const std::vector<Case> cases = {
        {{{"u.udop", declaration + "/// SOURCES x.c y.cpp"}, {"x.c", ""}, {"y.cpp", body}},
         "y.cpp",
         Language::cpp,
         1},
        {{{"u.udop", declaration}, {"u.f90", "subroutine k(out)\ninteger out\nend"}},
         "u.f90",
         Language::fortran,
         0},
        {{{"u.h", declaration + "void k(int *);"}, {"x.c", "#include \"u.h\"\n" + body}},
         "x.c",
         Language::c,
         0},
        {{{"u.h", declaration + "/// LINK -lk\nvoid k(int *out);"}}, "u.h", Language::c, 0},
        {{{"u.h", declaration + "namespace n {" + body + "}"}}, "u.h", Language::cpp, 0},
        {{{"u.c", declaration + "/// SOURCES x.c\nvoid k(int *);"}, {"x.c", body}}, "u.c", Language::c, 1},
        {{{"u.c", declaration + "/// SOURCES x.c"}, {"x.c", body}}, "x.c", Language::c, 1},
    };
    for (const Case& expected : cases) {
        const TestLibrary loaded(expected.files);
        ASSERT_THAT(loaded.messages, IsEmpty());
        EXPECT_EQ(loaded.kernel().file, loaded.folder / expected.file);
        EXPECT_EQ(loaded.kernel().language, expected.language);
        EXPECT_EQ(loaded.kernel().sources.size(), expected.sources);
        EXPECT_EQ(loaded.kernel().fire.arguments.at(0).name, "out");
    }
}

TEST(Library, ReadsOpenClKernelsBesideOthers) {
    const TestLibrary loaded(
        {{"a.c", udop("U") + whole_kernel("a")},
         {"c.cl", annotate("KERNEL c; > U; @opencl") + "__kernel void c(__global int *out) {}"}});
    EXPECT_THAT(loaded.messages, IsEmpty());
    EXPECT_THAT(kernel_names(loaded["U"]), ElementsAre("a", "c"));
    EXPECT_EQ(loaded["U"].kernels.back().language, Language::opencl);
}

TEST(Library, ReportsEachFaultOnceAndMarksItsComponent) {
    const TestLibrary loaded(
        {{"a.c", udop("U") + udop("Good") + udop("V") + block("k", "V") + "void k(long *out) {}"},
         {"b.udop", udop("U") + annotate("UDOP W; - intt[2] out") + block("k", "W")},
         {"c.udop", "UDOP Bare"},
         {"d.txt", ""}},
        {".", "d.txt", "absent"});
    EXPECT_THAT(
        loaded.messages,
        ElementsAre(
            "c.udop:1:1: warning: this file defines nothing [each line of a block starts with '///', in a "
            ".udop file too]",
            "error: d.txt is not a file of definitions or kernels [their names end in .udop, .h, .c, .hpp, "
            ".cpp, .cu, .f90, .f or the like]",
            "error: cannot read absent: No such file or directory",
            "b.udop:1:10: error: the UDOP U is defined twice [the other is at a.c:1:10; rename one of them]",
            "b.udop:4:7: error: unknown type 'intt' [did you mean 'int'?]",
            "a.c:10:14: error: 'out' is declared as 'long *', but the output is int32 [declare it as "
            "'int32_t *out']"));
    EXPECT_TRUE(loaded["U"].faulty && loaded["V"].faulty && loaded["W"].faulty);
    EXPECT_FALSE(loaded["Good"].faulty);
}

}  // namespace
}  // namespace udop
