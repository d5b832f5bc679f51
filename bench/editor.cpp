// Times the editor, in a real window, on graphs of 1,000 nodes and 2,000 wires, and on a large trace.
#include <fmt/format.h>

#include <QApplication>
#include <QCursor>
#include <QElapsedTimer>
#include <QKeyEvent>
#include <algorithm>
#include <random>

#include "base/files.hpp"
#include "editor/canvas/canvas.hpp"
#include "editor/document/json_access.hpp"
#include "editor/scenarios/virtual_screen.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/timeline/timeline_panel.hpp"
#include "editor/timeline/timeline_view.hpp"
#include "editor/window/file_actions.hpp"
#include "editor/window/main_window.hpp"

namespace udop::editor {
namespace {

constexpr int node_count = 1000;
constexpr int rounds = 5;
constexpr int frames = 120;

constexpr const char* kernels = R"(
/// UDOP Start
/// - float[64] out
/// KERNEL start
/// > Start
/// @cpu
void start(float *out) {}

/// UDOP Mix
/// + float[N] a
/// + float[N] b
/// - float[N] out
/// PURE
/// KERNEL mix
/// > Mix
/// @cpu
void mix(const float *a, const float *b, float *out) {}
)";

/// Each input takes one of the `reach` nodes before its own. The file has no layout.
Json make_graph(int reach) {
    std::mt19937 random(1);
    Json graph =
        Json::parse(R"({"include": ["kernels.c"], "nodes": {"n0": {"udop": "Start"}}, "edges": []})");
    for (int node = 1; node <= node_count; node++) {
        object_in(graph, "nodes").set(fmt::format("n{}", node), Json::Object{{"udop", "Mix"}});
        for (const char* port : {"a", "b"}) {
            const int source = node - 1 - static_cast<int>(random() % std::min(reach, node));
            list_in(graph, "edges")
                .emplace_back(Json::Object{{"from", fmt::format("n{}.out", source)},
                                           {"to", fmt::format("n{}.{}", node, port)}});
        }
    }
    return graph;
}

/// Until the X server has the new picture.
double seconds_to_show(const std::function<void()>& change) {
    QElapsedTimer timer;
    timer.start();
    change();
    for (int round = 0; round < 3; round++) QApplication::processEvents();
    QCursor::pos();
    return static_cast<double>(timer.nsecsElapsed()) * 1e-9;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double frames_per_second(Canvas& canvas) {
    double seconds = 0;
    for (int frame = 0; frame < frames; frame++)
        seconds += seconds_to_show([&] { canvas.pan_by(QPoint(12, 5) * (frame / 20 % 2 == 0 ? 1 : -1)); });
    return frames / seconds;
}

void measure(const char* name, const std::filesystem::path& file) {
    std::map<std::string, std::vector<double>> figures;
    for (int round = 0; round < rounds; round++) {
        MainWindow window;
        window.showMaximized();
        while (QApplication::activeWindow() != &window || window.core().session.cluster() == nullptr)
            QApplication::processEvents();
        figures["open"].push_back(seconds_to_show([&] { window.files().open(file); }));
        Canvas& canvas = window.workbench().canvas();
        figures["all"].push_back(frames_per_second(canvas));
        for (const double zoom : {0.25, 0.5, 1.0}) {
            canvas.centerOn(window.core().scene.block("n500")->body().center());
            seconds_to_show([&] { canvas.set_zoom(zoom); });
            figures[fmt::format("{}", zoom)].push_back(frames_per_second(canvas));
        }
        window.core().scene.select({.nodes = {"n500"}});
        figures["edit"].push_back(seconds_to_show([&] { window.core().commands.nudge({10, 0}); }));
    }
    fmt::print("{:<12}{:>8.2f}{:>8.2f}{:>9.0f}{:>7.0f}{:>7.0f}{:>7.0f}\n", name, median(figures["open"]),
               median(figures["edit"]), median(figures["all"]), median(figures["0.25"]),
               median(figures["0.5"]), median(figures["1"]));
}

/// 500 tracks on 50 hosts, each with 2,000 spans.
void write_trace(const std::filesystem::path& file) {
    std::mt19937 random(1);
    std::string text = R"({"traceEvents": [)";
    for (int track = 0; track < 500; track++)
        for (int span = 0; span < 2000; span++)
            text += fmt::format(
                R"({{"ph":"X","pid":{},"tid":{},"name":"n{}","cat":"{}","ts":{},"dur":{},"args":{{"firing":{}}}}},)",
                track / 10, track % 10, random() % 20, span % 4 == 0 ? "wait" : "kernel", span * 100,
                random() % 100, span);
    text.back() = ']';
    write_file(file, text + '}');
}

void measure_timeline(const std::filesystem::path& file) {
    QAction action;
    TimelinePanel panel(action, action);
    panel.showMaximized();
    while (QApplication::activeWindow() != &panel) QApplication::processEvents();
    const double loading = seconds_to_show([&] {
        panel.load(file, "trace");
        while (panel.is_loading()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    });
    fmt::print("A trace of 1,000,000 spans in 500 rows loads in {:.1f} s.\n", loading);
    auto& view = *panel.findChild<TimelineView*>();
    const auto press = [&](Qt::Key key) {
        QKeyEvent event(QEvent::KeyPress, key, Qt::NoModifier);
        QApplication::sendEvent(&view, &event);
    };
    for (int level = 0; level < 3; level++) {
        double seconds = 0;
        for (int frame = 0; frame < frames; frame++)
            seconds += seconds_to_show([&] { press(frame % 2 == 0 ? Qt::Key_Left : Qt::Key_Right); });
        fmt::print("Zoomed {:.0f} times, it pans at {:.0f} frames a second.\n",
                   view.time_window().whole() / view.time_window().length(), frames / seconds);
        for (int step = 0; step < 6; step++) press(Qt::Key_Plus);
    }
}

}  // namespace
}  // namespace udop::editor

int main(int argc, char** argv) {
    using namespace udop::editor;
    const VirtualScreen screen("1920x1080x24");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("udop");
    use_theme(false);
    const QTemporaryDir folder;
    const std::filesystem::path file = to_path(folder.path()) / "graph.json";
    udop::write_file(file.parent_path() / "kernels.c", kernels);
    fmt::print("Medians of {} rounds. Seconds, and frames a second while panning at each zoom.\n", rounds);
    fmt::print("{:<12}{:>8}{:>8}{:>9}{:>7}{:>7}{:>7}\n", "wires", "open", "edit", "all", "25%", "50%",
               "100%");
    for (const auto& [name, reach] : {std::pair{"near", 30}, {"anywhere", node_count}}) {
        udop::write_file(file, make_graph(reach).dump());
        measure(name, file);
    }
    write_trace(file);
    measure_timeline(file);
}
