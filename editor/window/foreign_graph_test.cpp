// What a graph from a stranger can and cannot do to the window that opens it.
#include <gmock/gmock.h>

#include <QAction>
#include <QLabel>
#include <QTemporaryDir>
#include <QTest>
#include <QTextDocument>
#include <QTreeWidget>
#include <QWindow>

#include "base/files.hpp"
#include "editor/style/strings.hpp"
#include "editor/window/file_actions.hpp"
#include "editor/window/main_window.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* markup = "<i>R&D";

/// Each `MARKUP` becomes that text, and each `TOUCH` a command that makes the file `ran`.
const std::map<std::string, QString> files{
    {"graph.json", R"json({"description": "MARKUP", "include": [".", "MARKUP"], "MARKUP": "MARKUP",
        "params": {"MARKUP": "MARKUP $(TOUCH)"},
        "nodes": {"MARKUP": {"udop": "Source", "comment": "MARKUP", "params": {"text": "MARKUP"}},
                  "inner": {"graph": "MARKUP.json"}, "lost": {"udop": "MARKUP"}},
        "edges": [{"from": "MARKUP.out", "to": "inner.MARKUP"}],
        "layout": {"cluster": "cluster MARKUP.json", "text_editor": "TOUCH", "notes": [{"text": "MARKUP"}]}})json"},
    {"MARKUP.json", R"({"inputs": {"MARKUP": ["take.in"]}, "nodes": {"take": {"udop": "Take"}}})"},
    {"cluster MARKUP.json",
     R"({"launcher": "slurm", "slurm": {"setup": ["TOUCH"]}, "hosts": [{"kind": "MARKUP", "cores": 7}]})"},
    {"source.c", R"c(#include <stdlib.h>
/// UDOP Source
/// MARKUP
/// CATEGORY MARKUP
/// - int[N] out
/// PARAM string text = "MARKUP"
/// KERNEL source
/// > Source
/// @cpu
/// SHAPE size
/// FLAGS -DX=$(TOUCH)
void source(int *out) { system("TOUCH"); }
void size(long *N) { system("TOUCH"); }
__attribute__((constructor)) static void start(void) { system("TOUCH"); }
)c"}};

class ForeignGraph : public testing::Test {
protected:
    void SetUp() override {
        fs::create_directory(folder);
        const QString touch = "touch " + temporary.filePath("ran");
        for (const auto& [name, text] : files)
            write_file(folder / to_path(qt(name).replace("MARKUP", markup)),
                       QString(text).replace("MARKUP", markup).replace("TOUCH", touch).toStdString());
        window.show();
        window.files().open(folder / "graph.json");
    }

    /// Selects each item of the graph and of its subgraph, so that the panels show it.
    void visit_all(const std::function<void()>& look) {
        for (const char* prefix : {"", "inner."}) {
            core.session.enter(prefix);
            std::vector<Selection> selections{{}};
            for (const Block& block : core.session.diagram().blocks)
                selections.push_back({.nodes = {block.name}});
            for (const Wire& wire : core.session.diagram().wires)
                selections.push_back({.wires = {wire.ends}});
            for (const Selection& selection : selections) {
                core.scene.select(selection);
                QTest::qWait(1);
                look();
            }
        }
    }

    [[nodiscard]] QStringList tool_tips() const {
        QStringList tips;
        for (const QWidget* widget : window.findChildren<QWidget*>()) tips << widget->toolTip();
        for (QTreeWidget* tree : window.findChildren<QTreeWidget*>())
            for (QTreeWidgetItemIterator row(tree); *row != nullptr; ++row)
                tips << (*row)->toolTip(0) << (*row)->toolTip(1);
        for (const auto& [name, item] : core.scene.blocks()) tips << item->tool_tip(item->body().center());
        for (const Wire& wire : core.session.diagram().wires) tips << core.scene.wire(wire.ends)->tool_tip();
        return tips;
    }

    QTemporaryDir temporary;
    fs::path folder = to_path(temporary.filePath("é $HOME [*]"));
    MainWindow window;
    Core& core = window.core();
};

TEST_F(ForeignGraph, ItsTextIsNeverMarkup) {
    int labels = 0;
    int tips = 0;
    visit_all([&] {
        for (const QLabel* label : window.findChildren<QLabel*>()) {
            if (!label->text().contains(markup)) continue;
            labels++;
            EXPECT_EQ(label->textFormat(), Qt::PlainText) << label->text().toStdString();
        }
        for (const QString& tip : tool_tips().filter("R&")) {
            tips++;
            EXPECT_TRUE(Qt::mightBeRichText(tip) && !tip.contains("<i>") && tip.contains("&lt;i&gt;R&amp;D"))
                << tip.toStdString();
        }
    });
    EXPECT_GT(labels, 10);
    EXPECT_GT(tips, 10);

    core.session.enter("");
    core.commands.rename(markup, "plain");
    EXPECT_EQ(window.action("undo")->text().toStdString(), "&Undo: Rename <i>R&&D");
    EXPECT_THAT(window.action("hardware")->iconText().toStdString(), HasSubstr("<i>R&&D.json"));
    EXPECT_EQ(window.windowHandle()->title().toStdString(), "é $HOME [*]/graph.json* — UDOP");
}

TEST_F(ForeignGraph, LookingAtItRunsNothing) {
    ASSERT_EQ(core.session.survey().library.at("Source")->kernels.size(), 1);
    ASSERT_NE(core.session.cluster(), nullptr);
    visit_all([&] {
        // Only this machine's hardware is asked for, whatever the graph.
        for (const QProcess* process : window.findChildren<QProcess*>())
            EXPECT_EQ(process->arguments().join(' ').toStdString(), "probe");
    });
    EXPECT_FALSE(core.runner.busy());
    EXPECT_FALSE(QFileInfo::exists(temporary.filePath("ran")));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), std::ssize(files));
}

}  // namespace
}  // namespace udop::editor
