#include <gmock/gmock.h>

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QLabel>
#include <QTemporaryDir>
#include <QTest>
#include <QWheelEvent>

#include "base/files.hpp"
#include "editor/style/strings.hpp"
#include "editor/timeline/event_splitter.hpp"
#include "editor/timeline/timeline_panel.hpp"
#include "editor/timeline/timeline_view.hpp"
#include "editor/timeline/trace_reader.hpp"

namespace udop::editor {
namespace {
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr std::string_view two_hosts = R"({"traceEvents": [
{"ph": "X", "pid": 10, "tid": 0, "name": "b", "cat": "kernel", "ts": 1500, "dur": 500},
{"ph": "M", "pid": 2, "name": "process_name", "args": {"name": "node2"}},
{"ph": "M", "pid": 2, "tid": 0, "name": "thread_name", "args": {"name": "core 0"}},
{"ph": "X", "pid": 2, "tid": 0, "name": "<a>", "cat": "kernel", "ts": 1000, "dur": 400, "args": {"firing": 3, "iteration": 7}},
{"ph": "X", "pid": 2, "tid": 1, "name": "b", "cat": "wait", "ts": 1000, "dur": 500},
{"ph": "X", "pid": 2, "tid": 2, "name": "b", "cat": "send", "ts": 1400, "dur": 100.5},
{"ph": "X", "pid": 2, "tid": 2, "name": "b", "cat": "receive", "ts": 1450, "dur": 100}
], "displayTimeUnit": "ms", "otherData": {"udop_trace": 1}})";

class Timeline : public testing::Test {
protected:
    Trace read(std::string_view text) const {
        write_file(file, text);
        return read_trace(file, [](double /*share*/) { return true; }).value();
    }
    void show(std::string_view text) {
        write_file(file, text);
        panel.resize(900, 400);
        panel.show();
        panel.load(file, "trace.json");
        EXPECT_TRUE(QTest::qWaitFor([&] { return !panel.is_loading(); }, 60'000));
        QApplication::processEvents();
    }
    /// In the first row under the first heading, or so many rows further down.
    [[nodiscard]] QPoint point_at(double share, int row = 0) const {
        const int height = view.fontMetrics().height() + 4;
        return view.plot().topLeft() +
               QPoint(qRound(share * view.plot().width()), height * (2 * row + 3) / 2);
    }

    QTemporaryDir folder;
    std::filesystem::path file = to_path(folder.filePath("trace.json"));
    QAction tracing;
    QAction opening;
    TimelinePanel panel{tracing, opening};
    TimelineView& view = *panel.findChild<TimelineView*>();
};

TEST_F(Timeline, ReadsHostsTracksAndSpans) {
    const Trace trace = read(two_hosts);
    EXPECT_THAT(trace.hosts,
                ElementsAre(Field(&TracedHost::name, "node2"), Field(&TracedHost::name, "host 10")));
    EXPECT_THAT(trace.nodes,
                ElementsAre(Field(&TracedNode::kernel_time, 400), Field(&TracedNode::kernel_time, 500)));
    EXPECT_EQ(trace.length, 1000);
    const std::vector<Track>& tracks = trace.hosts[0].tracks;
    ASSERT_EQ(tracks.size(), 3);
    EXPECT_EQ(trace.details_of(tracks[0].lanes[0].spans()[0]), "firing 3, iteration 7");
    EXPECT_TRUE(tracks[1].only_waits);
    EXPECT_EQ(tracks[2].lanes.size(), 2);
    EXPECT_FALSE(trace.is_cut_short);
}

TEST_F(Timeline, ReadsOtherToolsTracesAndWhatIsLeftOfOne) {
    const Trace other = read(
        "\xEF\xBB\xBF"
        R"([{"ph": "B", "pid": "p", "name": "f", "ts": 5}, {"ph": "i"},
                                                {"ph": "E", "pid": "p", "ts": 9}, {"ph": "E"}])");
    EXPECT_EQ(other.hosts.at(0).name, "p");
    EXPECT_EQ(other.length, 4);
    const Trace cut = read(two_hosts.substr(0, two_hosts.find("wait")));
    EXPECT_TRUE(cut.is_cut_short);
    EXPECT_EQ(cut.span_count, 2);
    EXPECT_FALSE(read_trace(file, [](double /*share*/) { return false; }));
}

TEST_F(Timeline, SaysWhatIsWrongWithAFile) {
    for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "it is empty"},
             {"\x93NUMPY", "line 1: this is not JSON"},
             {R"({"nodes": {"traceEvents": [{}]}})", "it has no list 'traceEvents'"},
             {R"({"traceEvents": []})", "none of its events has a duration"},
             {"[\n3]", "line 2: expected an event"},
             {"[{},\n\n{\"ph\" \"X\"}]", "line 3: "},
             {R"([{"ph": "X", "ts": 1, "dur": 1e300}])", "line 1: 'dur' must be a number of microseconds"}}) {
        show(text);
        EXPECT_THAT(panel.findChild<QLabel*>("timeline_message")->text().toStdString(),
                    HasSubstr(std::string("trace.json cannot be shown as a trace: ") + message));
        EXPECT_FALSE(view.isVisible());
    }
}

TEST(EventSplitter, FindsEventsWhereverTheBytesAreCut) {
    std::vector<std::string> events;
    EventSplitter splitter([&](std::string_view text, long /*line*/) { events.emplace_back(text); });
    for (const char& byte :
         std::string_view(R"({"a": [{}], "traceEvents": [{"b": "}\"\\"}, {"c": [{}]}], "d": [{}]})"))
        splitter.feed({&byte, 1});
    EXPECT_THAT(events, ElementsAre(R"({"b": "}\"\\"})", R"({"c": [{}]})"));
}

TEST(Lane, AMillionSpansMakeNoMoreBarsThanPixelsAllow) {
    for (const double duration : {2.5, 5e6}) {  // Apart, and all overlapping.
        Lane lane;
        for (int index = 0; index < 1'000'000; index++) lane.append({index * 10.0, index * 10.0 + duration});
        for (const double length : {1e7, 1e4, 100.0}) {
            const std::vector<Bar> bars = lane.bars(0, length, 1000);
            EXPECT_LE(bars.size(), 2000);
            double filled = 0;
            for (const Bar& bar : bars) filled += (bar.right - bar.left) * bar.filled;
            if (duration < 10) EXPECT_NEAR(filled, 250, 2);
        }
    }
}

TEST(Lane, AShortSpanAmongLongOnesIsSeenAndFound) {
    const Lane lane = arrange_in_lanes({{600, 1000}, {0, 400}, {500, 500}}).at(0);
    EXPECT_THAT(lane.bars(0, 1000, 100),
                ElementsAre(Field(&Bar::right, 40), Field(&Bar::left, 50), Field(&Bar::left, 60)));
    EXPECT_EQ(lane.span_near(510, 20), &lane.spans()[1]);
    EXPECT_EQ(lane.span_near(450, 20), nullptr);
}

TEST(TimeAxis, TicksHaveTheDigitsThatTellThemApart) {
    TimeWindow window(5e6);
    window.show(1'250'100, 450);
    std::vector<std::string> labels;
    for (const Tick& tick : ticks_of(window, 3)) labels.push_back(tick.label.toStdString());
    EXPECT_THAT(labels, ElementsAre("1.2502 s", "1.2504 s"));
}

TEST_F(Timeline, ExplainsAndChoosesSpans) {
    show(two_hosts);
    EXPECT_EQ(panel.findChild<QLabel*>("timeline_summary")->text().toStdString(),
              "1.00 ms on 2 hosts, 5 spans");
    EXPECT_THAT(view.tip_at(point_at(0.2)).toStdString(),
                AllOf(HasSubstr("&lt;a&gt;</b> computes for 400 µs"), HasSubstr("node2, core 0"),
                      HasSubstr("firing 3")));
    EXPECT_THAT(view.tip_at(point_at(0.48, 1)).toStdString(), HasSubstr("b</b> waits"));
    panel.findChild<QCheckBox*>("waits")->click();
    EXPECT_THAT(view.tip_at(point_at(0.48, 1)).toStdString(), HasSubstr("b</b> sends"));

    std::vector<std::string> chosen;
    QObject::connect(&panel, &TimelinePanel::node_chosen,
                     [&](const std::string& node) { chosen.push_back(node); });
    for (const double share : {0.2, 0.8})
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, point_at(share));
    EXPECT_THAT(chosen, ElementsAre("<a>"));
}

TEST_F(Timeline, ZoomsAndPansByMouseAndKeys) {
    show(two_hosts);
    const TimeWindow& window = view.time_window();
    QWheelEvent wheel(point_at(0.25), {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(view.viewport(), &wheel);
    EXPECT_NEAR(window.length(), 1000 / 2.25, 1);
    EXPECT_NEAR(window.from() + window.length() / 4, 250, 2);

    const double before = window.from();
    QTest::mousePress(view.viewport(), Qt::LeftButton, {}, point_at(0.75));
    QTest::mouseMove(view.viewport(), point_at(0.25));
    QTest::mouseRelease(view.viewport(), Qt::LeftButton, {}, point_at(0.25));
    EXPECT_NEAR(window.from(), before + window.length() / 2, 2);

    QTest::keyClick(&view, Qt::Key_End);
    QTest::keyClick(&view, Qt::Key_Right);
    EXPECT_DOUBLE_EQ(window.to(), 1000);
    for (int press = 0; press < 100; press++) QTest::keyClick(&view, Qt::Key_Plus);
    EXPECT_DOUBLE_EQ(window.length(), 0.1);
    QTest::keyClick(&view, Qt::Key_0);
    EXPECT_EQ(window.length(), 1000);
}

TEST_F(Timeline, ALaterFileReplacesOneThatIsBeingRead) {
    const std::filesystem::path first = to_path(folder.filePath("first.json"));
    write_file(first, "broken");
    panel.load(first, "first.json");
    show(two_hosts);
    EXPECT_TRUE(view.isVisible());
    panel.load(first, "first.json");  // The panel ends during this one.
}

}  // namespace
}  // namespace udop::editor
