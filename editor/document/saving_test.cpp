#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "base/error_testing.hpp"
#include "base/files.hpp"
#include "editor/document/document.hpp"
#include "editor/document/json_access.hpp"
#include "model/model_testing.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

void set_n(Document& document, const fs::path& file, const Json& value) {
    Json graph = document.graph(file);
    assign(graph, KeyPath{"params", "n"}, value);
    document.commit({}, {{file, graph}});
}

/// The text with another end to each line.
template <class Text>
Text with_line_ends(const Text& text, std::string_view end) {
    Text result;
    for (const auto unit : text) result += unit == '\n' ? Text(end.begin(), end.end()) : Text(1, unit);
    return result;
}

std::string bytes_of(const std::u16string& text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const int shift : is_big_endian ? std::array{8, 0} : std::array{0, 8})
            bytes += static_cast<char>(unit >> shift);
    return bytes;
}

/// One graph as various programs save it.
std::vector<std::string> spellings(char n) {
    const std::string narrow =
        "// Größe 𝄞\n{\n\t\"$schema\": \"g.json\",\n\t\"nodes\": {},\n\t\"params\": {\"n\": " +
        std::string(1, n) + ",},\n}\n";
    const std::u16string wide =
        u"\uFEFF// Größe 𝄞 上上上上上上上\n{\n\t\"nodes\": {},\n\t\"params\": {\"n\": " +
        std::u16string(1, n) + u"}\n}\n";
    std::vector<std::string> all;
    for (const char* end : {"\n", "\r\n", "\r"}) {
        for (const char* mark : {"", "\xEF\xBB\xBF"}) all.push_back(mark + with_line_ends(narrow, end));
        for (const std::u16string& text : {wide, wide.substr(1)})
            for (const bool is_big_endian : {false, true})
                all.push_back(bytes_of(with_line_ends(text, end), is_big_endian));
    }
    return all;
}

TEST(Saving, KeepsTheEncodingAndTheLineEnds) {
    const TestFolder folder;
    const std::vector<std::string> before = spellings('1');
    const std::vector<std::string> after = spellings('2');
    for (std::size_t index = 0; index < before.size(); index++) {
        Document document = Document::open(folder.write("graph.json", before[index]));
        set_n(document, document.root(), 2);
        document.save();
        EXPECT_EQ(read_file(document.root()), after[index]) << index;
    }
}

TEST(Saving, OneStrayLineEndDoesNotSpread) {
    const TestFolder folder;
    Document document =
        Document::open(folder.write("graph.json", "{\r\n\"nodes\": {},\n\"params\": {\"n\": 1}\n}"));
    set_n(document, document.root(), 2);
    document.save();
    EXPECT_EQ(read_file(document.root()), "{\n\"nodes\": {},\n\"params\": {\"n\": 2}\n}");
}

TEST(Saving, SpacesFromAWebPageStay) {
    const TestFolder folder;
    const std::string start = "{\n\u00A0\"nodes\":\u00A0{\u00A0}\u00A0,\n\u00A0\"params\": {\u00A0\"m\": 1";
    Document document = Document::open(folder.write("graph.json", start + "\u00A0}\n}"));
    set_n(document, document.root(), 2);
    document.save();
    EXPECT_THAT(read_file(document.root()), testing::StartsWith(start));
    EXPECT_EQ(get(Document::open(document.root()).root_graph(), "params"),
              Json::parse(R"({"m": 1, "n": 2})"));
}

/// A graph and its subgraph, both edited. The graph is the larger, and is written last.
class FailedSave : public testing::Test {
protected:
    void SetUp() override {
        set_n(document, folder / "step.json", 1);
        set_n(document, document.root(), std::string(1000, 'x'));
    }

    void expect_nothing_lost() {
        for (const char* name : {"graph.json", "step.json"}) EXPECT_EQ(read_file(folder / name), original);
        EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
        const UnsavedFiles edits = document.modified_texts();
        EXPECT_EQ(edits.size(), 2);
        document.save();
        for (const auto& [path, text] : edits) EXPECT_EQ(read_file(path), text);
    }

    /// Root may write anything, so it saves as someone else.
    std::string fault_as_a_user() {
        constexpr uid_t nobody = 65534;
        const bool is_root = geteuid() == 0;
        if (is_root && seteuid(nobody) != 0) return "cannot give up root";
        const std::string fault = fault_of([&] { document.save(); });
        return is_root && seteuid(0) != 0 ? "cannot regain root" : fault;
    }
    void set_modes(int folder_mode, int step_mode, int graph_mode) const {
        fs::permissions(folder.path(), static_cast<fs::perms>(folder_mode));
        fs::permissions(folder / "step.json", static_cast<fs::perms>(step_mode));
        fs::permissions(folder / "graph.json", static_cast<fs::perms>(graph_mode));
    }

    static constexpr const char* original = R"({"nodes": {}})";
    TestFolder folder{{{"graph.json", original}, {"step.json", original}}};
    Document document = Document::open(folder / "graph.json");
};

TEST_F(FailedSave, LackOfRoomChangesNoFile) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{500, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const std::string fault = fault_of([&] { document.save(); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(fault, HasSubstr("graph.json: File too large"));
    expect_nothing_lost();
}

TEST_F(FailedSave, AReadOnlyFileOrFolderChangesNoFile) {
    set_modes(0777, 0666, 0444);
    EXPECT_THAT(fault_as_a_user(), HasSubstr("graph.json: it is read-only"));
    set_modes(0555, 0666, 0666);
    EXPECT_THAT(fault_as_a_user(), HasSubstr("step.json: Permission denied"));
    set_modes(0700, 0600, 0600);
    expect_nothing_lost();
}

}  // namespace
}  // namespace udop::editor
