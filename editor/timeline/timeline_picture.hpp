#pragma once

#include <QFont>
#include <QRect>
#include <memory>
#include <optional>

#include "editor/timeline/time_axis.hpp"
#include "editor/timeline/trace.hpp"

class QPainter;

namespace udop::editor {

/// What is on view of a trace. Its picture has the time axis on top and the rows' names on the left.
struct TimelineSight {
    QSize size;
    TimeWindow window;
    int scrolled = 0;         ///< How many pixels of rows are above the view.
    std::vector<bool> faded;  ///< For each node, or empty.
};

/// A trace laid out in rows: a heading for each host, then its tracks.
class TimelinePicture {
public:
    TimelinePicture(std::shared_ptr<const Trace> trace, const QFont& font, bool with_waits);

    [[nodiscard]] const Trace& trace() const { return *trace_; }
    [[nodiscard]] int lane_height() const { return lane_height_; }
    [[nodiscard]] int rows_height() const { return rows_.empty() ? 0 : rows_.back().bottom; }
    /// Where the spans are.
    [[nodiscard]] QRect plot(const QSize& size) const;

    void paint(QPainter& painter, const TimelineSight& sight) const;

    struct Hit {
        const TracedHost* host;
        const Track* track;     ///< Null on a heading.
        const TraceSpan* span;  ///< Or null.
    };
    [[nodiscard]] std::optional<Hit> hit_at(const QPoint& point, const TimelineSight& sight) const;

private:
    struct Row {
        const TracedHost* host;
        const Track* track;
        int top;
        int bottom;
    };

    [[nodiscard]] std::vector<Row>::const_iterator row_at(int y) const;
    void paint_axis(QPainter& painter, const TimelineSight& sight) const;
    void paint_heading(QPainter& painter, const TracedHost& host, int top, int width) const;
    void paint_track(QPainter& painter, const Track& track, int top, const TimelineSight& sight) const;
    void paint_bar(QPainter& painter, const Bar& bar, const QRect& lane, bool is_faded) const;

    std::shared_ptr<const Trace> trace_;
    QFont font_;
    bool with_waits_;
    int lane_height_;
    int names_width_ = 0;
    std::vector<Row> rows_;
};

}  // namespace udop::editor
