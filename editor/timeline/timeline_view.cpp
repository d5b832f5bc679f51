#include "editor/timeline/timeline_view.hpp"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

constexpr double time_zoom_step = 1.5;
constexpr double pan_step = 0.1;
constexpr double wheel_notch = 120;
constexpr int scroll_steps = 1'000'000'000;

const char* verb_of(Activity activity) {
    switch (activity) {
        case Activity::wait:
            return "waits";
        case Activity::send:
            return "sends";
        case Activity::receive:
            return "receives";
        default:
            return "computes";
    }
}

}  // namespace

TimelineView::TimelineView() {
    setObjectName("timeline");
    setFrameShape(QFrame::NoFrame);
    viewport()->setMouseTracking(true);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    setFont(small);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this,
            [this](int value) { sight_.scrolled = value; });
    // Only the user's moves count: the bar's steps are too coarse to hold the deepest zoom.
    connect(horizontalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
        TimeWindow& window = sight_.window;
        window.show(window.whole() * horizontalScrollBar()->sliderPosition() / scroll_steps, window.length());
    });
}

void TimelineView::set_trace(std::shared_ptr<const Trace> trace) {
    trace_ = std::move(trace);
    sight_.window = TimeWindow(trace_->length);
    sight_.faded.clear();
    lay_out();
}

void TimelineView::show_waits(bool with_waits) {
    with_waits_ = with_waits;
    lay_out();
}

void TimelineView::fade(std::vector<bool> faded) {
    sight_.faded = std::move(faded);
    viewport()->update();
}

void TimelineView::fit() {
    sight_.window = TimeWindow(trace_->length);
    refresh();
}

void TimelineView::lay_out() {
    picture_ = TimelinePicture(trace_, font(), with_waits_);
    refresh();
}

void TimelineView::refresh() {
    sight_.size = viewport()->size();
    verticalScrollBar()->setSingleStep(picture_.lane_height());
    verticalScrollBar()->setPageStep(plot().height());
    verticalScrollBar()->setRange(0, std::max(picture_.rows_height() - plot().height(), 0));
    const auto steps = [&](double time) { return qRound(time / sight_.window.whole() * scroll_steps); };
    const int page = std::max(steps(sight_.window.length()), 1);
    horizontalScrollBar()->setPageStep(page);
    horizontalScrollBar()->setSingleStep(std::max(page / 10, 1));
    horizontalScrollBar()->setRange(0, scroll_steps - page);
    horizontalScrollBar()->setValue(steps(sight_.window.from()));
    viewport()->update();
}

const TraceSpan* TimelineView::span_at(const QPoint& point) const {
    const auto hit = picture_.hit_at(point, sight_);
    return hit ? hit->span : nullptr;
}

QString TimelineView::tip_at(const QPoint& point) const {
    const auto hit = picture_.hit_at(point, sight_);
    if (!hit || hit->track == nullptr) return {};
    QStringList lines{escaped(hit->host->name + ", " + hit->track->name)};
    if (const TraceSpan* span = hit->span) {
        const double duration = span->end - span->start;
        lines.prepend("<b>" + escaped(trace_->nodes[span->node].name) + "</b> " + verb_of(span->activity) +
                      " for " + duration_text(duration * 1e-6));
        lines[1] += ", from " + time_text(span->start, std::max(duration / 100, 0.01), span->end);
        if (!trace_->details_of(*span).empty()) lines << escaped(trace_->details_of(*span));
    } else if (point.x() >= plot().left()) {
        return {};
    }
    return "<p style='white-space: pre'>" + lines.join("<br>") + "</p>";
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    picture_.paint(painter, sight_);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) { refresh(); }

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / wheel_notch;
    const double share = (event->position().x() - plot().left()) / plot().width();
    if (std::abs(notches.x()) > std::abs(notches.y())) {
        sight_.window.pan(-notches.x() * pan_step);
    } else if (share < 0 || event->modifiers().testFlag(Qt::ShiftModifier)) {
        const int pixels = qRound(notches.y() * QApplication::wheelScrollLines() * picture_.lane_height());
        verticalScrollBar()->setValue(sight_.scrolled - pixels);
    } else {
        sight_.window.zoom(std::pow(time_zoom_step, notches.y()), std::min(share, 1.0));
    }
    refresh();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            sight_.window.zoom(time_zoom_step, 0.5);
            break;
        case Qt::Key_Minus:
            sight_.window.zoom(1 / time_zoom_step, 0.5);
            break;
        case Qt::Key_Left:
            sight_.window.pan(-pan_step);
            break;
        case Qt::Key_Right:
            sight_.window.pan(pan_step);
            break;
        case Qt::Key_Home:
            sight_.window.show(0, sight_.window.length());
            break;
        case Qt::Key_End:
            sight_.window.show(sight_.window.whole(), sight_.window.length());
            break;
        case Qt::Key_0:
            return fit();
        default:
            return QAbstractScrollArea::keyPressEvent(event);
    }
    refresh();
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    held_at_ = event->pos();
    is_dragging_ = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (!held_at_ || event->buttons() == Qt::NoButton)
        return viewport()->setCursor(span_at(event->pos()) != nullptr ? Qt::PointingHandCursor
                                                                      : Qt::ArrowCursor);
    const QPoint way = event->pos() - *held_at_;
    if (!is_dragging_ && way.manhattanLength() < QApplication::startDragDistance()) return;
    is_dragging_ = true;
    held_at_ = event->pos();
    viewport()->setCursor(Qt::ClosedHandCursor);
    sight_.window.pan(-static_cast<double>(way.x()) / plot().width());
    verticalScrollBar()->setValue(sight_.scrolled - way.y());
    refresh();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    viewport()->unsetCursor();
    if (!std::exchange(held_at_, std::nullopt) || is_dragging_ || event->button() != Qt::LeftButton) return;
    const TraceSpan* span = span_at(event->pos());
    Q_EMIT node_clicked(span != nullptr ? span->node : -1);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const TraceSpan* span = span_at(event->pos());
    if (span == nullptr) return fit();
    const double duration = span->end - span->start;
    sight_.window.show(span->start - duration, 3 * duration);
    refresh();
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
    const auto* const help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tip_at(help->pos()), viewport());
    return true;
}

}  // namespace udop::editor
