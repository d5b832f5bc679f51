#pragma once

#include <QAbstractScrollArea>
#include <optional>

#include "editor/timeline/timeline_picture.hpp"

namespace udop::editor {

/// A trace's picture, which the mouse and the keys zoom and pan.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView();

    /// Shows all of it.
    void set_trace(std::shared_ptr<const Trace> trace);
    void show_waits(bool with_waits);
    /// For each of the trace's nodes, or empty.
    void fade(std::vector<bool> faded);
    void fit();

    [[nodiscard]] const TimeWindow& time_window() const { return sight_.window; }
    [[nodiscard]] QRect plot() const { return picture_.plot(sight_.size); }
    [[nodiscard]] QString tip_at(const QPoint& point) const;

Q_SIGNALS:
    /// Its place among the trace's nodes, or -1 for a click on no span.
    void node_clicked(int node);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    [[nodiscard]] const TraceSpan* span_at(const QPoint& point) const;
    void lay_out();
    void refresh();

    std::shared_ptr<const Trace> trace_ = std::make_shared<const Trace>();
    bool with_waits_ = true;
    TimelinePicture picture_{trace_, font(), with_waits_};
    TimelineSight sight_;
    std::optional<QPoint> held_at_;
    bool is_dragging_ = false;
};

}  // namespace udop::editor
