#include <QApplication>
#include <QLabel>
#include <regex>

#include "base/files.hpp"
#include "editor/canvas/canvas.hpp"
#include "editor/document/json_access.hpp"
#include "editor/scenarios/scenario.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* scalar_kernels = R"(#include <stdio.h>
/// UDOP Count
/// - int out
/// KERNEL count
/// > Count
/// @cpu
void count(int *out, long firing) { *out = firing + 1; }

/// UDOP Double
/// + int in
/// - int out
/// PURE
/// KERNEL twice
/// > Double
/// @cpu
void twice(const int *in, int *out) { *out = 2 * *in; }

/// UDOP Add
/// + int a
/// + int b
/// - int out
/// PURE
/// KERNEL add
/// > Add
/// @cpu
void add(const int *a, const int *b, int *out) { *out = *a + *b; }

/// UDOP Print
/// + int in
/// KERNEL print
/// > Print
/// @cpu
void print(const int *in) { printf("got %d\n", *in); }

/// UDOP Plot
/// + float[N] in
/// KERNEL plot
/// > Plot
/// @cpu
void plot(const float *in) { (void)in; }
)";

class Building : public Scenario {
protected:
    void start_with_kernels(Robot& robot, const std::filesystem::path& folder) const {
        robot.click(button("New graph"));
        robot.click(button("Add kernels"));
        wait_for_dialog();
        robot.type(qt(folder) + '\n');
        wait_for_main_window();
    }

    /// A source of three numbers, and a sink far to its right.
    void start_with_ends(Robot& robot) const {
        write("kernels/scalars.c", scalar_kernels);
        start_with_kernels(robot, path("kernels"));
        add_node(robot, on_canvas(0.02, 0.3), "Count");
        fill(robot, "count", "3");
        add_node(robot, on_canvas(0.78, 0.3), "Print");
    }

    static std::vector<int> printed(const std::string& log) {
        static const std::regex line("got (\\d+)");
        std::vector<int> numbers;
        for (std::sregex_iterator match(log.begin(), log.end(), line); match != std::sregex_iterator();
             ++match)
            numbers.push_back(std::stoi((*match)[1]));
        return numbers;
    }

    static std::string label(const QString& name) {
        const QWidget* found = widget(name);
        return Robot::ask([&] { return qobject_cast<const QLabel*>(found)->text().toStdString(); });
    }

    void wire_himeno(Robot& robot) const {
        robot.drag(row("palette", "HimenoSource"), on_canvas(0.08, 0.25));
        fill(robot, "name", "source");
        for (const auto& [size, value] : {std::pair{"I", "n"}, {"J", "n"}, {"K", "2*n"}})
            fill(robot, QString("params.") + size, value);
        EXPECT_EQ(label("params.K.value"), "= 128");
        robot.drag(row("palette", "HimenoJacobi"), on_canvas(0.46, 0.25));
        fill(robot, "name", "jacobi");
        shoot("problems");

        robot.pull(output("source.p"), header_of("jacobi"));
        EXPECT_EQ(label("wire_hint"), "Connect 6 ports by name");
        robot.release();
        robot.drag(output("jacobi.gosa"), on_canvas(0.8, 0.55));
        widget("picker");
        shoot("picker");
        robot.type("\n");
    }

    void look_around(Robot& robot) const {
        for (const char* name : {"Times", "Probe", "Hardware"}) {
            robot.click(tab(name));
            shoot(QString(name).toLower());
        }
        robot.double_click(header_of("jacobi"));
        widget("source_viewer");
        shoot("source");
    }
};

TEST_F(Building, HimenoFromAnEmptyCanvas) {
    play([&](Robot& robot) {
        shoot("start");
        start_with_kernels(robot, shared_folder() / "himeno");
        shoot("empty");
        fill(robot, "new_parameter", "n = 64");
        wire_himeno(robot);

        robot.click(header_of("jacobi"));
        robot.click(button("Repeat on each token"));
        fill(robot, "loop.count", "800");
        choose(robot, "parallel.mode", "N");
        fill(robot, "parallel", "1");
        robot.click(wire_into("jacobi.p"));
        robot.press("Control_L+p");
        // The residual of RIKEN's program, summed in double, at size S after 800 sweeps.
        EXPECT_THAT(run(robot), HasSubstr("gosa = 6.0092"));

        robot.click(header_of("jacobi"));
        fill(robot, "parallel", "2");
        EXPECT_THAT(run(robot), HasSubstr("gosa = 6.0092"));
        EXPECT_EQ(
            get_at(graph(), {"nodes", "jacobi"}),
            Json::parse(
                R"({"udop": "HimenoJacobi", "parallel": 2, "loop": {"count": 800, "carry": {"next": "p"}}})"));
        const BlockResult result =
            Robot::ask([&] { return core().scene.block("jacobi")->result().value_or(BlockResult()); });
        EXPECT_TRUE(result.kernel.startsWith("jacobi_"));
        EXPECT_EQ(result.workers, "2 workers");
        EXPECT_FALSE(result.time.isEmpty());
        robot.press("Control_L+t");
        look_around(robot);
    });
}

TEST_F(Building, SplitJoin) {
    play([&](Robot& robot) {
        start_with_ends(robot);
        add_node(robot, on_canvas(0.5, 0.3), "Add");
        robot.drag(output("count.out"), input("add.a"));
        robot.drag(input("add.b"), output("count.out"));
        robot.drag(output("add.out"), header_of("print"));
        robot.drag(row("palette", "Double"), wire_into("add.b"));
        robot.press("Control_L+t");
        EXPECT_THAT(printed(run(robot)), ElementsAre(3, 6, 9));
        shoot("split-join");
    });
}

TEST_F(Building, FeedbackIsOfferedItsDelay) {
    play([&](Robot& robot) {
        start_with_ends(robot);
        add_node(robot, on_canvas(0.28, 0.3), "Add");
        add_node(robot, on_canvas(0.53, 0.55), "Double");
        robot.drag(output("count.out"), input("add.a"));
        robot.drag(output("add.out"), input("print.in"));
        robot.drag(output("add.out"), input("double.in"));
        robot.drag(output("double.out"), input("add.b"));
        Robot::wait_for("the offer", [] { return QApplication::activePopupWidget() != nullptr; });
        shoot("offer");
        robot.type("\n");
        robot.click(wire_into("add.b"));
        fill(robot, "initial", "100");
        EXPECT_THAT(printed(run(robot)), ElementsAre(101, 204, 411));
        shoot("feedback");
    });
}

TEST_F(Building, SubgraphIsFoldedEnteredAndLooped) {
    play([&](Robot& robot) {
        start_with_ends(robot);
        add_node(robot, on_canvas(0.27, 0.3), "Double");
        add_node(robot, on_canvas(0.52, 0.3), "Double");
        robot.drag(output("count.out"), input("double.in"));
        robot.drag(output("double.out"), input("double2.in"));
        robot.drag(output("double2.out"), input("print.in"));
        robot.drag(on_canvas(0.3, 0.1), on_canvas(0.65, 0.33));
        robot.press("Control_L+g");
        wait_for_dialog();
        robot.type("grow\n");
        wait_for_main_window();
        robot.click(button("Repeat on each token"));
        fill(robot, "loop.count", "2");
        EXPECT_THAT(printed(run(robot)), ElementsAre(16, 32, 48));

        robot.double_click(header_of("grow"));
        robot.drag(row("palette", "Double"), wire_into("double2.in"));
        robot.press("Control_L+t");
        EXPECT_THAT(printed(run(robot)), ElementsAre(64, 128, 192));
        shoot("subgraph");
        robot.click(centre_of("comment"));
        robot.type("half typed");
        robot.click(button("untitled"));
        robot.press("Control_L+s");
        wait_for_dialog();
        robot.type(qt(path("graph.json")) + '\n');
        Robot::wait_for("both files",
                        [&] { return exists(path("graph.json")) && exists(path("grow.json")); });
        EXPECT_THAT(read_file(path("grow.json")), HasSubstr("half typed"));
    });
}

TEST_F(Building, APortThatDoesNotFitSaysWhy) {
    play([&](Robot& robot) {
        start_with_ends(robot);
        add_node(robot, on_canvas(0.5, 0.6), "Plot");
        robot.pull(output("count.out"), input("plot.in"));
        EXPECT_EQ(label("wire_hint"),
                  "out gives int32, but in takes float[N]: a wire never converts between types");
        EXPECT_TRUE(Robot::ask([&] { return core().scene.block("print")->is_lit({{"print", "in"}, true}); }));
        EXPECT_FALSE(Robot::ask([&] { return core().scene.block("plot")->is_lit({{"plot", "in"}, true}); }));
        shoot("misfit");
        robot.release();
        EXPECT_THAT(elements(get(graph(), "edges")).size(), 0);

        robot.click(row("problems", "print"));
        EXPECT_THAT(Robot::ask([&] { return core().scene.selection().nodes; }), ElementsAre("print"));
    });
}

TEST_F(Building, NodesAreMovedSplicedCopiedAndUndone) {
    play([&](Robot& robot) {
        start_with_ends(robot);
        robot.drag(output("count.out"), input("print.in"));
        add_node(robot, on_canvas(0.4, 0.7), "Double");
        const Json before = graph();
        robot.drag(header_of("double"), wire_into("print.in") - QPoint(0, 30));
        EXPECT_THAT(problems(), IsEmpty());
        robot.drag(input("print.in"), on_canvas(0.7, 0.9));
        EXPECT_THAT(problems(), ElementsAre("print.in has no edge"));
        robot.press("Control_L+z");
        robot.press("Control_L+z");
        EXPECT_EQ(graph(), before);
        robot.press("Control_L+Shift_L+z");

        robot.press("Control_L+a");
        robot.press("Control_L+c");
        robot.press("Control_L+n");
        use_newest_window();
        robot.click(on_canvas(0.05, 0.3));
        robot.press("Control_L+v");
        see_node("double");
        EXPECT_THAT(problems(), IsEmpty());
        EXPECT_EQ(get(graph(), "edges").array().size(), 2);
    });
}

TEST_F(Building, AnExampleIsSearchedZoomedAndPanned) {
    play([&](Robot& robot) {
        robot.click(button("Multigrid"));
        see_node("solve");
        robot.press("Control_L+f");
        widget("picker");
        robot.type("solve.bottom\n");
        const QPoint found = header_of("bottom");
        robot.drag(on_canvas(0.5, 0.95), on_canvas(0.5, 0.95) - QPoint(40, 30), Robot::middle);
        EXPECT_EQ(header_of("bottom"), found - QPoint(40, 30));
        robot.click(header_of("bottom"), Robot::wheel_down);
        EXPECT_LE((header_of("bottom") - found + QPoint(40, 30)).manhattanLength(), 3);
        EXPECT_LT(Robot::ask([&] { return window().workbench().canvas().zoom(); }), 1);
        shoot("multigrid");
        robot.press("Control_L+0");
        shoot("overview");
        robot.press("Control_L+1");
        const auto view = [&] { return window().workbench().canvas().visible_area(); };
        const QRectF middle = Robot::ask(view);
        robot.click(centre_of("minimap") - QPoint(90, 0));
        EXPECT_LT(Robot::ask(view).right(), middle.left());
        EXPECT_FALSE(Robot::ask([&] { return window().isWindowModified(); }));
    });
}

}  // namespace
}  // namespace udop::editor
