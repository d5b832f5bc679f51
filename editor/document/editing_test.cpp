#include <gmock/gmock.h>

#include "base/files.hpp"
#include "editor/document/culprits.hpp"
#include "editor/document/document.hpp"
#include "editor/document/fragment.hpp"
#include "editor/document/json_access.hpp"
#include "editor/document/matching.hpp"
#include "editor/document/paths.hpp"
#include "model/model_testing.hpp"

namespace udop::editor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kernels = R"(
/// UDOP Load
/// - float[N] out
/// PARAM path file
/// KERNEL load
/// > Load
/// @cpu
void load(float *out) {}
/// UDOP Mix
/// + float[N] a
/// + float[N] b
/// - float[N] out
/// - double change
/// PARAM float rate = 1
/// KERNEL mix
/// > Mix
/// @cpu
void mix(const float *a, float *out) {}
)";

constexpr const char* application = R"({
  "include": ["kernels"],
  "params": {"n": 8, "size": "2*n", "rate": 0.5, "data": "in.dat", "unused": 1},
  "nodes": {
    "load":  {"udop": "Load", "params": {"N": "size", "file": "${data}"}},
    "first": {"udop": "Mix", "params": {"rate": "rate"}},  // Keeps its comment.
    "last":  {"udop": "Mix"},
    "write": {"udop": "WriteNpy", "params": {"path": "out.npy"}}
  },
  "edges": [
    {"from": "load.out", "to": "first.a"},
    {"from": "load.out", "to": "first.b", "delay": 2},
    {"from": "load.out", "to": "last.a"},
    {"from": "first.out", "to": "last.b"},
    {"from": "last.out", "to": "write.in"}
  ]
}
)";

class Editing : public testing::Test {
protected:
    static Survey survey_of(const Document& document) {
        const UnsavedFiles texts = document.texts();
        return survey_graph(
            std::make_shared<const SourceFile>(SourceFile{document.root(), texts.at(document.root())}),
            {.unsaved = texts}, nullptr);
    }
    static std::vector<std::string> problems(const Document& document) {
        std::vector<std::string> messages;
        for (const Diagnostic& diagnostic : survey_of(document).diagnostics)
            messages.push_back(diagnostic.message);
        return messages;
    }
    [[nodiscard]] Diagram diagram() const {
        return make_diagram(document.root_graph(), {document.root()}, survey_of(document));
    }

    void edit(const std::function<void(Json&)>& change) {
        Json graph = document.root_graph();
        change(graph);
        document.commit({}, {{document.root(), graph}});
    }
    void fold_into_step(const Selection& selection) {
        Json graph = document.root_graph();
        const Json inner =
            fold(graph, selection, "step", "step.json", diagram(), {document.root()}, survey_of(document));
        document.commit({}, {{document.root(), graph}, {folder / "app/step.json", inner}});
    }

    TestFolder folder{{{"app/graph.json", application}, {"app/kernels/k.c", kernels}}};
    Document document = Document::open(folder / "app/graph.json");
};

TEST_F(Editing, WiresShowWhatTheCompilerInfers) {
    EXPECT_EQ(diagram().wire_into({"first", "b"})->label(), "float[16] · delay 2");
    EXPECT_EQ(diagram().wire_into({"write", "in"})->label(), "float[16]");
}

TEST_F(Editing, RenamingKeepsEdgesAndComments) {
    edit([](Json& graph) { rename_node(graph, "first", "early"); });
    EXPECT_THAT(problems(document), IsEmpty());
    EXPECT_THAT(document.texts().at(document.root()),
                HasSubstr(R"("early": {"udop": "Mix", "params": {"rate": "rate"}},  // Keeps)"));
    for (const char* bad : {"", "last", "a.b"})
        EXPECT_THROW(edit([&](Json& graph) { rename_node(graph, "early", bad); }), Error);
}

TEST_F(Editing, ATilingSurvivesEditsWithTheParametersThatItUses) {
    const Json tiling = Json::parse(R"({"depth": "unused", "tile": [16]})");
    edit([&](Json& graph) { object_in(object_in(graph, "nodes"), "last").set("tiling", tiling); });
    fold_into_step({.nodes = {"last"}});
    const Json inner = Json::parse(document.texts().at(folder / "app/step.json"));
    EXPECT_EQ(inner.at("nodes").at("last").at("tiling"), tiling);
    EXPECT_TRUE(has(inner.at("params"), "unused"));
}

TEST_F(Editing, ErrorsMarkTheirWireNodeOrPort) {
    edit([](Json& graph) {
        add_wire(graph, {{"first", "change"}, {"last", "b"}});
        remove_wire(graph, {{"last", "out"}, {"write", "in"}});
        add_wire(graph, {{"ghost", "out"}, {"first", "nope"}});
    });
    const Diagram drawn = diagram();
    EXPECT_THAT(drawn.wire_into({"last", "b"})->findings.messages,
                ElementsAre(HasSubstr("edge carries double")));
    EXPECT_FALSE(drawn.block("last")->findings.worst);
    EXPECT_EQ(drawn.block("ghost")->kind, Block::Kind::unknown);
    EXPECT_TRUE(drawn.block("first")->pin(true, "nope")->faulty);
}

TEST_F(Editing, OnlyACycleWithoutADelayNeedsOne) {
    EXPECT_TRUE(closes_cycle(document.root_graph(), {{"last", "out"}, {"first", "a"}}));
    edit([](Json& graph) { set_edge_key(graph, {{"first", "out"}, {"last", "b"}}, "delay", 1); });
    EXPECT_FALSE(closes_cycle(document.root_graph(), {{"last", "out"}, {"first", "a"}}));
}

TEST_F(Editing, FoldingKeepsValuesAndDelays) {
    fold_into_step({.nodes = {"first", "last"}});
    EXPECT_THAT(problems(document), IsEmpty());
    EXPECT_EQ(survey_of(document).values.at("step.first.rate"), Value(0.5));
    const Json& inner = document.graph(folder / "app/step.json");
    EXPECT_EQ(inner.at("inputs"), Json::parse(R"({"a": ["first.a", "last.a"], "b": ["first.b"]})"));
    EXPECT_EQ(inner.at("outputs"),
              Json::parse(R"({"out": "last.out", "change": "first.change", "change2": "last.change"})"));
    EXPECT_EQ(diagram().wire_into({"step", "b"})->delay, "2");

    document.undo();
    document.save();
    EXPECT_FALSE(exists(folder / "app/step.json"));
}

TEST_F(Editing, AFoldedSourceStillFindsItsFile) {
    const Value file = survey_of(document).values.at("load.file");
    fold_into_step({.nodes = {"load"}});
    EXPECT_THAT(problems(document), IsEmpty());
    EXPECT_EQ(survey_of(document).values.at("step.load.file"), file);
}

TEST_F(Editing, AProblemInASubgraphLeadsThere) {
    fold_into_step({.nodes = {"first", "last"}});
    Json inner = document.graph(folder / "app/step.json");
    assign(inner, KeyPath{"nodes", "last", "params", "rat"}, 1);
    document.commit({}, {{folder / "app/step.json", inner}});
    const Survey survey = survey_of(document);
    const Scope scope = scope_of(survey.diagnostics.at(0), document.root(), survey).value();
    EXPECT_EQ(scope, (Scope{folder / "app/step.json", "step."}));
    EXPECT_EQ(Culprits(document.graph(scope.file), scope).of(survey.diagnostics[0]).node, "last");
    EXPECT_EQ(diagram().block("step")->findings.worst, Severity::error);
}

TEST_F(Editing, PastingBringsParametersKernelsAndPaths) {
    const Json fragment = copy_fragment(document.root_graph(), {.nodes = {"load", "first"}},
                                        {document.root()}, survey_of(document));
    Document other = Document::open(folder.write("other/graph.json", R"({"nodes": {}})"));
    for (int times = 0; times < 2; times++) {
        Json graph = other.root_graph();
        paste_fragment(graph, fragment, {}, {other.root()}, survey_of(other));
        other.commit({}, {{other.root(), graph}});
    }
    EXPECT_THAT(problems(other), IsEmpty());
    EXPECT_EQ(other.root_graph().at("include"), Json::parse(R"(["../app/kernels"])"));
    EXPECT_FALSE(has(other.root_graph().at("params"), "unused"));
    for (const char* name : {"load.N", "load.file", "first.rate"})
        EXPECT_EQ(survey_of(other).values.at(name), survey_of(document).values.at(name));
    EXPECT_TRUE(has(other.root_graph().at("nodes"), "first2"));
}

TEST_F(Editing, SavingElsewhereTakesSubgraphsAndResultsAlong) {
    fold_into_step({.nodes = {"first", "last"}});
    document.save_as(folder / "copy/mine.json", survey_of(document).library);
    const Document copy = Document::open(folder / "copy/mine.json");
    EXPECT_THAT(problems(copy), IsEmpty());
    EXPECT_EQ(get_at(copy.root_graph(), {"params", "data"}), Json("../app/in.dat"));
    EXPECT_EQ(get_at(copy.root_graph(), {"nodes", "write", "params", "path"}), Json("out.npy"));
    EXPECT_EQ(read_file(folder / "app/graph.json"), application);
    EXPECT_FALSE(exists(folder / "app/step.json"));
}

TEST_F(Editing, SavingUnderAnotherNameLeavesTheOriginalsSubgraphs) {
    fold_into_step({.nodes = {"first"}});
    document.save();
    const std::string original = read_file(folder / "app/step.json");
    Json inner = document.graph(folder / "app/step.json");
    assign(inner, KeyPath{"nodes", "first", "params", "rate"}, 0.25);
    document.commit({}, {{folder / "app/step.json", inner}});
    document.save_as(folder / "app/variant.json", {});
    EXPECT_EQ(read_file(folder / "app/step.json"), original);
    EXPECT_EQ(survey_of(Document::open(folder / "app/variant.json")).values.at("step.first.rate"),
              Value(0.25));
}

TEST_F(Editing, ACompilersErrorMarksANodeUntilItsFileChanges) {
    const SourcePtr source = read_source(folder / "app/kernels/k.c");
    const Diagnostic error{{source, {source->text.find("void load"), 4}}, "expected ';'"};
    Survey survey = survey_of(document);
    add_run_problems(survey, {error}, {});
    EXPECT_EQ(survey.diagnostics.at(0).node, "load");

    folder.write("app/kernels/k.c", source->text + "// Mended.\n");
    survey = survey_of(document);
    add_run_problems(survey, {error}, {});
    EXPECT_THAT(survey.diagnostics, IsEmpty());
}

TEST_F(Editing, SavingElsewhereReplacesNoOtherFile) {
    fold_into_step({.nodes = {"first"}});
    folder.write("copy/step.json", "precious");
    EXPECT_THROW(document.save_as(folder / "copy/mine.json", {}), Error);
    EXPECT_EQ(read_file(folder / "copy/step.json"), "precious");
    EXPECT_EQ(document.root(), folder / "app/graph.json");
}

TEST_F(Editing, AFolderWhoseNameLooksLikeAParameterIsStillFound) {
    const auto odd = folder / "é ${n} $HOME [1]";
    std::filesystem::rename(folder / "app", odd);
    document = Document::open(odd / "graph.json");
    edit([](Json& graph) { assign(graph, KeyPath{"params", "data"}, "runs/${n}/in.dat"); });
    for (const char* copy : {"copy/mine.json", "copy/again/mine.json"}) {
        document.save_as(folder / copy, survey_of(document).library);
        EXPECT_THAT(problems(document), IsEmpty());
    }
    EXPECT_EQ(get_at(document.root_graph(), {"params", "data"}),
              Json("../../é $${n} $HOME [1]/runs/${n}/in.dat"));
}

TEST_F(Editing, OnlyWhatIsWrittenCountsAsAResult) {
    EXPECT_TRUE(has_results_in(folder / "app", survey_of(document)));
    edit([](Json& graph) { assign(graph, KeyPath{"nodes", "write", "params", "path"}, "../out.npy"); });
    EXPECT_FALSE(has_results_in(folder / "app", survey_of(document)));
}

TEST_F(Editing, WhatIsNoGraphIsNotOpened) {
    for (const char* text :
         {"", "{", "[]", R"({"hosts": []})", R"({"version": 2, "nodes": {}})", R"({"nodes": []})"})
        EXPECT_THROW(Document::open(folder.write("bad.json", text)), DiagnosticError) << text;
}

}  // namespace
}  // namespace udop::editor
