#include <QLabel>

#include "base/files.hpp"
#include "editor/run/workspace.hpp"
#include "editor/scenarios/scenario.hpp"
#include "editor/style/strings.hpp"
#include "editor/timeline/timeline_view.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr const char* kernels = R"(#include <unistd.h>
/// UDOP Make
/// - float[4096] out
/// KERNEL make
/// > Make
/// @cpu
void make(float *out) { usleep(2000), *out = 1; }

/// UDOP Work
/// + float[N] in
/// - float[N] out
/// PURE
/// KERNEL work
/// > Work
/// @cpu
void work(const float *in, float *out) { usleep(6000), *out = *in; }

/// UDOP Keep
/// + float[N] in
/// KERNEL keep
/// > Keep
/// @cpu
void keep(const float *in) { usleep(1000), (void)in; }
)";

class OnACluster : public Scenario {
protected:
    OnACluster() {
        write("kernels.c", kernels);
        write("graph.json", R"({"include": ["kernels.c"], "layout": {"cluster": "cluster.json"},
            "nodes": {"make": {"udop": "Make", "count": 24}, "work": {"udop": "Work", "parallel": 3}, "keep": {"udop": "Keep"}},
            "edges": [{"from": "make.out", "to": "work.in"}, {"from": "work.out", "to": "keep.in"}]})");
    }
    ~OnACluster() override { qputenv("PATH", old_path_); }

    void mock(const std::string& name, const std::string& script) const {
        write("bin/" + name, "#!/bin/sh\n" + script + '\n');
        fs::permissions(path("bin/" + name), fs::perms::owner_all);
        qputenv("PATH", (path("bin").string() + ':' + old_path_.toStdString()).c_str());
    }

    static void see_text(const QString& label, const QString& text) {
        const auto* found = qobject_cast<const QLabel*>(widget(label));
        Robot::wait_for(text, [&] { return found->text().contains(text); });
    }

private:
    QByteArray old_path_ = qgetenv("PATH");
};

TEST_F(OnACluster, ATracedRunLeadsFromItsTimelineToItsNodes) {
    write("cluster.json", R"({"hosts": [{"names": "localhost", "count": 2, "cores": 2}]})");
    const auto script = [&](Robot& robot) {
        robot.click(tab("Timeline"));
        robot.click(button("Trace runs"));
        run(robot);
        see_text("timeline_summary", "on 2 hosts");
        shoot("timeline");

        const auto* view = qobject_cast<const TimelineView*>(widget("timeline"));
        const QPoint span = Robot::ask([&] {
            for (QPoint point = view->plot().topLeft(); point.y() < view->plot().bottom(); point.ry() += 5)
                for (point.rx() = view->plot().left(); point.x() < view->plot().right(); point.rx()++)
                    if (view->tip_at(point).contains("work</b> computes"))
                        return view->viewport()->mapToGlobal(point);
            return QPoint();
        });
        robot.click(span);
        Robot::wait_for("its node", [&] { return core().scene.selection().nodes.contains("work"); });
        robot.press("equal");
        Robot::wait_for("the zoom",
                        [&] { return view->time_window().length() < view->time_window().whole(); });
        shoot("timeline-chosen");
    };
    play(script, "graph.json");
}

TEST_F(OnACluster, AJobIsPickedUpAndClosingAsksAboutIt) {
    write("cluster.json",
          R"({"launcher": "slurm", "slurm": {"partition": "gpu", "setup": ["module load cuda"]},
                              "hosts": [{"count": 2, "cores": 2}]})");
    mock("squeue", "echo 'PENDING|Priority'");
    mock("scancel", "echo \"$@\" >'" + path("cancelled").string() + "'");
    const fs::path graph = file_identity(path("graph.json"));
    const fs::path folder = Workspace(graph).folder();
    write_ticket(folder, {.number = "4711", .graph = graph});
    const auto script = [&](Robot& robot) {
        see_text("progress", "Job 4711: pending (Priority)");
        robot.click(button("cluster.json"));
        robot.press("e");
        wait_for_dialog();
        for (const char* page : {"Hosts", "Network", "Slurm"}) {
            robot.click(tab(page));
            shoot("cluster-" + QString(page).toLower());
        }
        widget("slurm.setup");
        robot.click(button("Cancel"));
        wait_for_main_window();

        robot.press("Control_L+w");
        wait_for_dialog();
        shoot("closing");
        robot.click(button("Do Not Close"));
        wait_for_main_window();
        EXPECT_FALSE(fs::exists(path("cancelled")));
        robot.press("Control_L+w");
        robot.click(button("Cancel the Job"));
        Robot::wait_for("the window's end", [&] { return Workspace::with_job(graph) != nullptr; });
    };
    play(script, "graph.json");
    EXPECT_EQ(read_file(path("cancelled")), "4711\n");
    remove_ticket(folder);
}

}  // namespace
}  // namespace udop::editor
