#include "model/diagnostic.hpp"

#include <gmock/gmock.h>

#include "model/json_reader.hpp"
#include "model/model_testing.hpp"

namespace udop {
namespace {

Place find(const std::string& text, const std::string& piece) {
    return {std::make_shared<const SourceFile>(SourceFile{"a.c", text}), {text.find(piece), piece.size()}};
}

TEST(Diagnostic, ShowsTheLineWithACaretAndAHint) {
    EXPECT_EQ(render({find("one\ntwo three\nfour", "three"), "too long", "shorten it"}),
              "a.c:2:5: error: too long\n"
              "    2 | two three\n"
              "      |     ^~~~~\n"
              "      = hint: shorten it\n");
    EXPECT_EQ(render({.message = "nowhere", .severity = Severity::warning}), "warning: nowhere\n");
}

TEST(Diagnostic, AlignsTheCaretAfterTabsAndWideCharacters) {
    EXPECT_EQ(render({find("\té 格子\x1b x", "x"), "here"}),
              "a.c:1:8: error: here\n"
              "    1 |     é 格子\uFFFD x\n"
              "      |             ^\n");
}

TEST(Diagnostic, MarksOnlyTheFirstLineAndMayPointPastTheEnd) {
    EXPECT_EQ(render({find("a {b\nc}", "{b\nc}"), "m"}), "a.c:1:3: error: m\n    1 | a {b\n      |   ^~\n");
    EXPECT_EQ(render({find("ab", "absent"), "m"}), "a.c:1:3: error: m\n    1 | ab\n      |   ^\n");
}

TEST(Diagnostic, TrimsALongLine) {
    EXPECT_EQ(render({find(std::string(500, 'a') + "X" + std::string(500, 'b'), "X"), "m"}),
              "a.c:1:501: error: m\n    1 | ..." + std::string(40, 'a') + "X" + std::string(79, 'b') +
                  "...\n      | " + std::string(43, ' ') + "^\n");
}

TEST(Diagnostic, DropsARepeat) {
    Diagnostics diagnostics;
    for (const char* piece : {"a", "b", "a"}) diagnostics.error(find("a b", piece), "same");
    diagnostics.warning({}, "other");
    EXPECT_EQ(diagnostics.all().size(), 3);
    EXPECT_EQ(diagnostics.error_count(), 2);
}

TEST(Diagnostic, SuggestsASpelling) {
    EXPECT_EQ(spelling_hint("Shwo", {"Slow", "Show"}, "there are"), "did you mean 'Show'?");
    EXPECT_EQ(spelling_hint("h", {"W", "H"}, "there are"), "did you mean 'H'?");
    EXPECT_EQ(spelling_hint("x", {"a", "b"}, "there are"), "there are a, b");
    EXPECT_EQ(spelling_hint("x", {}, "there are"), "");
    EXPECT_EQ(closest_spelling("paralel", {"parable", "parallel"}), "parallel");
    EXPECT_EQ(closest_spelling("aprallle", {"parallel"}), "parallel");
    EXPECT_EQ(closest_spelling("prlel", {"parallel"}), std::nullopt);
    EXPECT_THAT(spelling_hint("x", std::vector<std::string>(100, "a"), "there are"),
                testing::EndsWith("a, a and 70 more"));
}

TEST(JsonReader, ReportsAMissingFileAndASyntaxErrorAtTheirPlaces) {
    const TestFolder folder;
    Diagnostics diagnostics;
    EXPECT_FALSE(JsonReader::open(folder / "absent.json", find("see absent", "absent"), diagnostics));
    EXPECT_FALSE(JsonReader::open(folder.write("g.json", "{\n  \"a\" {}}"), {}, diagnostics));
    EXPECT_THAT(folder.messages(diagnostics),
                testing::ElementsAre(testing::MatchesRegex("a.c:1:5: error: .*absent.json.*No such file.*"),
                                     testing::StartsWith("g.json:2:7: error: ")));
}

}  // namespace
}  // namespace udop
