#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "base/error_testing.hpp"
#include "model/cluster.hpp"
#include "model/library/library_testing.hpp"

// Files as people save them, and files beyond the limits.
namespace udop {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;

std::string repeated(const std::string& text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

std::vector<std::string> cluster_messages(const std::string& bytes) {
    const TestFolder folder;
    Diagnostics diagnostics;
    load_cluster(folder.write("c", bytes), diagnostics);
    return folder.messages(diagnostics);
}

TEST(Source, IsReadAsPlainUtf8) {
    const TestFolder folder;
    for (const std::string& bytes :
         {"é\n😀"s, "\xEF\xBB\xBFé\r\n😀"s, "é\r😀"s, "\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\0\xDE"s,
          "\xFE\xFF\0\xE9\0\n\xD8\x3D\xDE\0"s, "\xE9\0\n\0\x3D\xD8\0\xDE"s, "\0\xE9\0\n\xD8\x3D\xDE\0"s})
        EXPECT_EQ(read_source(folder.write("a", bytes))->text, "é\n😀");
}

TEST(Source, MayBeAPipeThatIsWrittenTo) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    ASSERT_EQ(write(ends[1], "{}", 2), 2);
    close(ends[1]);
    EXPECT_EQ(read_source("/dev/fd/" + std::to_string(ends[0]))->text, "{}");
    close(ends[0]);

    const TestFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_EQ(folder.relative(fault_of([&] { return read_source(folder / "pipe"); })),
              "cannot read pipe: it is a pipe, and nothing was written to it");
}

TEST(Source, HasALimit) {
    EXPECT_EQ(fault_of([] { return read_source("/dev/zero"); }),
              "cannot read /dev/zero: it is larger than the limit of 64 MiB");
}

TEST(Source, FindsPlacesFarIntoLongLines) {
    const std::string text = repeated("a\n", 3000) + repeated("é", 3000) + "X" + repeated("é", 3000);
    const Place place{std::make_shared<const SourceFile>(SourceFile{"a", text}), {text.find('X'), 1}};
    EXPECT_EQ(render({place, "m"}), "a:3001:3001: error: m\n 3001 | ..." + repeated("é", 40) + "X" +
                                        repeated("é", 79) + "...\n      | " + std::string(43, ' ') + "^\n");
}

TEST(SavedJson, MayHavePastedSpacesAndCommentsInAnyEncoding) {
    EXPECT_THAT(
        cluster_messages("// Gr\xF6\xDF\n{\"$schema\":\u00A0\"s\",\u3000\"hosts\":\t[{\"cores\": 1,\u200B"
                         "\"memory\": \"24\u2009GB\"},],}"),
        IsEmpty());
}

TEST(SavedJson, NamesWhatAnEditorDidToIt) {
    const std::string curly = R"( [this line has a curly quote, and a string needs " at both ends])";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"{“hosts”: []}", "1:2: error: expected a key in double quotes, but found '“'" + curly},
        {"{\"hosts”: []}", "1:2: error: this string is not closed on its line" + curly},
        {"# two hosts\n{}", "1:1: error: expected a value, but found '#' [a comment starts with //]"},
        {"\xFF\xFE\0\0{\0\0\0"s,
         "1:1: error: expected a value, but found the control character 0 [the file holds zero bytes, so it "
         "is "
         "no text in UTF-8 or UTF-16]"},
        {"{\"hosts\": [{\"cores\": 1, \"kind\": \"gro\xDF\"}]}",
         "1:33: warning: this text is not UTF-8, so its bytes are used as they are [save the file as UTF-8]"},
        {R"({"hosts": [{"cores": 1, "memory": "24"}]})",
         R"(1:35: warning: without a unit, this is 24 bytes [write it as in "24GiB" or "512 MB"])"},
        {R"({"hosts": [{"cores": 1, "gpus": [{"model": "a", "model": "b"}]}]})",
         R"(1:49: error: the key "model" is given twice)"},
        {R"({"hosts": [{"cores": 1, "names": "n[)" + std::string(300, '0') + R"(1-999999]"}]})",
         "1:34: error: a host's name may have at most 253 characters"},
    };
    for (const auto& [bytes, message] : cases)
        EXPECT_THAT(cluster_messages(bytes), ElementsAre("c:" + message));
}

TEST(SavedJson, NoKeyOfAClusterIsPassedOverWhenMisspelt) {
    const std::string sound = R"({"version": 1, "launcher": "slurm", "shared_files": true,
        "slurm": {"partition": "a", "account": "b", "time": "1h", "mpi": "pmix", "setup": [], "options": []},
        "hosts": [{"kind": "k", "count": 1, "cores": 1, "memory": "1GB", "cpu": "c", "features": "avx2 fma",
                   "constraint": "d", "gpus": [{"model": "m", "memory": "1GB"}], "opencl": [{"type": "gpu"}]}],
        "network": {"transport": "tcp", "interface": "e", "bandwidth": "1Gb/s", "latency": "1us", "switches": [
            {"name": "s", "switches": [], "uplink": "1Gb/s", "hosts": {"kind": "k", "count": 1}}]}})";
    ASSERT_THAT(cluster_messages(sound), IsEmpty());
    for (std::size_t at = sound.find("\":"); at != std::string::npos; at = sound.find("\":", at + 1)) {
        const std::string text = std::string(sound).insert(at, "x");
        EXPECT_THAT(cluster_messages(text), testing::Contains(testing::HasSubstr("error: unknown key")))
            << text;
    }
}

TEST(SavedJson, MayListFeaturesInOneText) {
    const TestFolder folder;
    Diagnostics diagnostics;
    const auto file = folder.write("c", R"({"hosts": [{"cores": 1, "features": "avx2 fma, aes"}]})");
    EXPECT_EQ(load_cluster(file, diagnostics).value_or(Cluster()).groups.at(0).features,
              (std::vector<std::string>{"avx2", "fma", "aes"}));
}

TEST(SavedAnnotation, GetsAWarningWhereItMayMeanSomethingElse) {
    const auto udop = [](const std::string& lines) { return annotate("UDOP U; + float[N] u; " + lines); };
    const std::string taken = "3:5: warning: this line is taken as description, since ";
    expect_findings(
        "u.udop",
        {{udop("– float[N] v"), taken + "it starts with the dash '–' [an output starts with a plain '-']"},
         {udop("Splt N"), taken + "'Splt' is no keyword [did you mean 'SPLIT'?]"},
         {udop("PARAMETER int n = 1"), taken + "'PARAMETER' is no keyword [did you mean 'PARAM'?]"},
         {udop("UDPO V"), taken + "'UDPO' opens no block [did you mean 'UDOP'?]"},
         {udop("PARAM string s = “a”"),
          "3:22: warning: a curly quote is taken as part of the text [quote a text with \"]"},
         {udop("PARAM string s = \xE9t\xE9"),
          "3:22: warning: this text is not UTF-8, so its bytes are used as they are [save the file as "
          "UTF-8]"},
         {udop("a\0b"s),
          "3:6: warning: this file holds a zero byte, so it may be no text [save it as UTF-8]"}});
    EXPECT_THAT(TestLibrary("u.udop", udop("Gr\xF6\xDF; PARAM string s = \"it’s\"; Streams of it")).messages,
                IsEmpty());
}

TEST(SavedKernel, IsCopiedOnlyIfACompilerCouldNotReadIt) {
    const auto copies = [](const std::string& header) {
        const std::string source =
            annotate("UDOP U; - int out; KERNEL k; > U; @cpu") + "#include \"a.h\"\nvoid k(int *out) {}\n";
        return TestLibrary({{"k.c", source}, {"a.h", header}}).kernel().plain_copies.size();
    };
    EXPECT_EQ(copies("\uFEFF// a\u00A0b\r\nchar *s = \"\\\"\u00A0\";"), 0);
    EXPECT_EQ(copies("int\u00A0a;"), 2);
    EXPECT_EQ(copies("\xFF\xFE;\0"s), 2);
}

TEST(Limits, BoundBlocksSignaturesAndNamespaces) {
    const std::string block = annotate("UDOP U; - int out; KERNEL k; > U; @cpu");
    expect_findings(
        "k.cpp",
        {{annotate("UDOP U") + repeated("/// a\n", 1001), "1:10: error: a block may have at most 1000 lines"},
         {block + "void k(" + repeated("int a, ", 4096) + "int b);",
          "6:6: error: 'k' has more than 4096 arguments"},
         {repeated("namespace a {\n", 257), "257:13: error: namespaces are nested more than 256 deep"}});
    expect_findings("k.f90", {{annotate("UDOP U; - int out; KERNEL k; > U; @cpu", "!///") + "subroutine k(" +
                                   repeated("a, ", 4096) + "b)\nend",
                               "6:12: error: 'k' has more than 4096 arguments"}});
}

TEST(Limits, BoundIncludesAndFolders) {
    TestFolder::Files chain;
    for (int index = 0; index < 202; index++)
        chain[std::to_string(index) + ".h"] = "#include \"" + std::to_string(index + 1) + ".h\"\n";
    EXPECT_THAT(TestLibrary(chain, {"0.h"}).messages,
                ElementsAre("200.h:1:11: error: includes are nested more than 200 deep"));
    EXPECT_THAT(TestLibrary(repeated("a/", 101) + "k.c", "").messages,
                ElementsAre(EndsWith("the folders in this one are nested more than 100 deep")));
}

}  // namespace
}  // namespace udop
