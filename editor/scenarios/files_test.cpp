#include <QApplication>
#include <QDir>
#include <QMessageBox>
#include <QStandardPaths>
#include <QTreeWidget>

#include "base/files.hpp"
#include "editor/document/json_access.hpp"
#include "editor/scenarios/scenario.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

using testing::HasSubstr;
using Files = Scenario;

constexpr const char* odd_graph = R"({
  // Written by hand.
  "include": ["."],
  "params": {"n":   1e3},
  "nodes": {
    "old":  {"udop": "Lost", "colour": "red"},  // From a colleague.
    "take": {"udop": "Take", "params": {"n": "n"}}
  },
  "edges": [{"from": "old.out", "to": "take.in"}]
}
)";

std::string with_n(const std::string& value) {
    std::string text = odd_graph;
    return text.replace(text.find("1e3"), 3, value);
}

TEST_F(Files, SavingChangesOnlyWhatWasEdited) {
    write("graph.json", odd_graph);
    play(
        [&](Robot& robot) {
            fill(robot, "params.n", "5");
            robot.press("Control_L+s");
            Robot::wait_for("the save", [&] { return read_file(path("graph.json")) == with_n("5"); });
            robot.click(header_of("old"));
            widget("remove.colour");
            shoot("placeholder");
            robot.click(centre_of("name"));
            robot.press("Control_L+z");
            robot.press("Control_L+s");
            Robot::wait_for("the old text", [&] { return read_file(path("graph.json")) == odd_graph; });
        },
        "graph.json");
}

TEST_F(Files, ChangesOnDiskAreNoticed) {
    write("graph.json", odd_graph);
    play(
        [&](Robot& robot) {
            const auto has_n = [&](int n) {
                return get_at(core().session.graph(), {"params", "n"}) == Json(n);
            };
            write("graph.json", with_n("7"));
            Robot::wait_for("the reload", [&] { return has_n(7); });

            fill(robot, "params.n", "8");
            write("graph.json", with_n("9"));
            const QPoint reload = button("Reload");
            shoot("conflict");
            EXPECT_TRUE(Robot::ask([&] { return has_n(8); }));
            robot.click(reload);
            Robot::wait_for("the disk's value", [&] { return has_n(9); });

            write("graph.json", "{ broken");
            button("Keep Mine");
            robot.press("Control_L+s");
            wait_for_dialog();
            robot.click(button("Cancel"));
            EXPECT_EQ(read_file(path("graph.json")), "{ broken");
        },
        "graph.json");
}

TEST_F(Files, ThePaletteAndTheProblemsFollowKernelFiles) {
    write("graph.json", odd_graph);
    play(
        [&](Robot& robot) {
            write("lost.udop", "/// UDOP Lost\n/// - flaot out\n");
            robot.click(row("problems", "lost.udop:2"));
            widget("source_viewer");
            robot.press("Escape");
            wait_for_main_window();
            write("lost.udop", "/// UDOP Lost\n/// - float out\n\n/// UDOP Found\n/// - int out\n");
            row("palette", "Found");
            EXPECT_THAT(problems(), testing::Not(testing::Contains(HasSubstr("unknown UDOP"))));
        },
        "graph.json");
}

TEST_F(Files, ABrokenFileGivesAMessageAndStaysAsItIs) {
    write("graph.json", "{\"nodes\": {\n\"a\": }");
    play([&](Robot& robot) {
        robot.press("Control_L+o");
        wait_for_dialog();
        robot.type(qt(path("graph.json")) + '\n');
        const QPoint ok = button("OK");
        EXPECT_THAT(Robot::ask([] {
                        return qobject_cast<QMessageBox*>(QApplication::activeWindow())->text().toStdString();
                    }),
                    HasSubstr("Line 2"));
        shoot("broken");
        robot.click(ok);
        wait_for_main_window();
        robot.press("Control_L+s");
        EXPECT_FALSE(Robot::ask([&] { return window().has_graph(); }));
        EXPECT_EQ(read_file(path("graph.json")), "{\"nodes\": {\n\"a\": }");
    });
}

TEST_F(Files, ASaveThatFailsIsOfferedAnotherPlace) {
    write("gone/graph.json", odd_graph);
    play(
        [&](Robot& robot) {
            fill(robot, "params.n", "5");
            std::filesystem::remove_all(path("gone"));
            write("gone", "A file is in the folder's place.");
            robot.press("Control_L+s");
            const QPoint elsewhere = button("Save Elsewhere…");
            shoot("failed-save");
            robot.click(elsewhere);
            fill(robot, "fileNameEdit", qt(path("rescued.json")));
            Robot::wait_for("the copy", [&] { return exists(path("rescued.json")); });
            EXPECT_THAT(read_file(path("rescued.json")), HasSubstr(R"("n":   5)"));
        },
        "gone/graph.json");
}

TEST_F(Files, AnExampleWithResultsRunsAsACopy) {
    play(
        [&](Robot& robot) {
            robot.click(button("Run"));
            const QPoint copy = button("Save a Copy and Run…");
            shoot("example");
            robot.click(copy);
            fill(robot, "fileNameEdit", qt(path("mine.json")));
            Robot::wait_for("the copy's run",
                            [&] { return core().runner.job().graph == file_identity(path("mine.json")); });
            EXPECT_THAT(problems(), testing::IsEmpty());
        },
        shared_folder() / "examples/cavity/graph.json");
}

TEST_F(Files, UnsavedWorkSurvivesACrash) {
    write("graph.json", odd_graph);
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                      "/udop/recovery");
    const auto copy_names = [&] { return QDir(copies.path()).entryList({"*.json"}); };
    std::string copy;
    play(
        [&](Robot& robot) {
            fill(robot, "params.n", "42");
            Robot::wait_for("the copy", [&] { return !copy_names().empty(); });
            copy = read_file(to_path(copies.filePath(copy_names().front())));
        },
        "graph.json");
    EXPECT_TRUE(copy_names().empty());

    write_file(to_path(copies.filePath("left-behind.json")), copy);
    write("graph.json", with_n("7"));
    play([&](Robot& robot) {
        robot.click(button("Restore"));
        see_node("take");
        robot.click(button("Keep Mine"));
        robot.press("Control_L+w");
        wait_for_dialog();
        robot.click(button("Save"));
        Robot::wait_for("the save", [&] { return read_file(path("graph.json")) == with_n("42"); });
    });
}

}  // namespace
}  // namespace udop::editor
