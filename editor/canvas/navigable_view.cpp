#include "editor/canvas/navigable_view.hpp"

#include <QScrollBar>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "editor/canvas/geometry.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double least_zoom = 0.002;
constexpr double most_zoom = 4;
constexpr double readable_zoom = 0.7;
constexpr double fit_margin = 24;
constexpr double room = 2e6;  // Wider than a screen at the least zoom.

}  // namespace

NavigableView::NavigableView(QGraphicsScene& scene, QWidget* parent) : QGraphicsView(&scene, parent) {
    setFrameShape(NoFrame);
    setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(NoAnchor);
    setResizeAnchor(AnchorViewCenter);
    setViewportUpdateMode(SmartViewportUpdate);
    setDragMode(RubberBandDrag);
    make_room();
}

void NavigableView::make_room() {
    const QRectF items = scene()->itemsBoundingRect();
    if (!sceneRect().contains(items.adjusted(-room / 2, -room / 2, room / 2, room / 2)))
        setSceneRect(items.adjusted(-room, -room, room, room));
}

QRectF NavigableView::visible_area() const { return mapToScene(viewport()->rect()).boundingRect(); }

void NavigableView::set_zoom(double zoom) { zoom_about(zoom, viewport()->rect().center()); }

void NavigableView::zoom_about(double zoom, const QPoint& fixed) {
    const QPointF anchor = mapToScene(fixed);
    const double scale = std::clamp(zoom, least_zoom, most_zoom);
    setTransform(QTransform::fromScale(scale, scale));
    pan_by(fixed - mapFromScene(anchor));
    Q_EMIT moved();
}

void NavigableView::fit(const QRectF& area) {
    const QSizeF space = QSizeF(viewport()->size()) - QSizeF(2 * fit_margin, 2 * fit_margin);
    set_zoom(area.isEmpty() ? 1
                            : std::min({space.width() / area.width(), space.height() / area.height(), 1.0}));
    centerOn(area.center());
}

void NavigableView::reveal(const QRectF& area) {
    if (zoom() < readable_zoom || !visible_area().contains(area)) fit(area);
}

void NavigableView::pan_by(const QPoint& pixels) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - pixels.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() - pixels.y());
}

void NavigableView::drawBackground(QPainter* painter, const QRectF& area) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->fillRect(area, theme().canvas);
    double pitch = 4 * grid_pitch;
    while (pitch * zoom() < 24) pitch *= 4;
    painter->setPen(QPen(theme().grid, 0));
    for (auto i = std::lround(area.left() / pitch - 1); static_cast<double>(i) * pitch < area.right(); i++)
        painter->drawLine(
            QLineF(0, area.top(), 0, area.bottom()).translated(static_cast<double>(i) * pitch, 0));
    for (auto i = std::lround(area.top() / pitch - 1); static_cast<double>(i) * pitch < area.bottom(); i++)
        painter->drawLine(
            QLineF(area.left(), 0, area.right(), 0).translated(0, static_cast<double>(i) * pitch));
    painter->restore();
}

void NavigableView::scrollContentsBy(int dx, int dy) {
    QGraphicsView::scrollContentsBy(dx, dy);
    Q_EMIT moved();
}

void NavigableView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    Q_EMIT moved();
}

void NavigableView::wheelEvent(QWheelEvent* event) {
    const bool is_touch_pad =
        event->device()->type() == QInputDevice::DeviceType::TouchPad && !event->pixelDelta().isNull();
    if (is_touch_pad && !event->modifiers().testFlag(Qt::ControlModifier)) return pan_by(event->pixelDelta());
    if (event->angleDelta().y() == 0) return pan_by(event->angleDelta() / 2);
    zoom_about(zoom() * std::pow(1.2, event->angleDelta().y() / 120.0), event->position().toPoint());
}

bool NavigableView::starts_panning(const QMouseEvent& event) const {
    return event.button() == Qt::MiddleButton || (event.button() == Qt::LeftButton && is_space_held_);
}

void NavigableView::mousePressEvent(QMouseEvent* event) {
    if (!starts_panning(*event)) return QGraphicsView::mousePressEvent(event);
    grip_ = event->pos();
    viewport()->setCursor(Qt::ClosedHandCursor);
}

void NavigableView::mouseMoveEvent(QMouseEvent* event) {
    if (!grip_) return QGraphicsView::mouseMoveEvent(event);
    pan_by(event->pos() - *std::exchange(grip_, event->pos()));
}

void NavigableView::mouseReleaseEvent(QMouseEvent* event) {
    if (!grip_) return QGraphicsView::mouseReleaseEvent(event);
    grip_.reset();
    hold_space(is_space_held_);
}

void NavigableView::hold_space(bool is_held) {
    is_space_held_ = is_held;
    if (!grip_) viewport()->setCursor(is_held ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

void NavigableView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space) return hold_space(true);
    QGraphicsView::keyPressEvent(event);
}

void NavigableView::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) return hold_space(false);
    QGraphicsView::keyReleaseEvent(event);
}

void NavigableView::focusOutEvent(QFocusEvent* event) {
    hold_space(false);
    QGraphicsView::focusOutEvent(event);
}

}  // namespace udop::editor
