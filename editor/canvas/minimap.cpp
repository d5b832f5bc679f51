#include "editor/canvas/minimap.hpp"

#include <QMouseEvent>
#include <algorithm>

#include "editor/canvas/painting.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {

Minimap::Minimap(const GraphScene& scene, NavigableView& view, QWidget* parent)
    : QWidget(parent), scene_(scene), view_(view) {
    setObjectName("minimap");
    setFixedHeight(130);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&scene_, &GraphScene::mirrored, this, &Minimap::forget_picture);
    connect(&view_, &NavigableView::moved, this, [this] { update(); });
}

void Minimap::forget_picture() {
    picture_ = {};
    update();
}

void Minimap::draw_picture() {
    constexpr double margin = 12;
    constexpr double largest_scale = 0.15;
    const QRectF graph = scene_.itemsBoundingRect().adjusted(-1, -1, 1, 1);
    const double scale = std::min(
        {(width() - 2 * margin) / graph.width(), (height() - 2 * margin) / graph.height(), largest_scale});
    to_map_ = QTransform::fromTranslate(width() / 2.0, height() / 2.0)
                  .scale(scale, scale)
                  .translate(-graph.center().x(), -graph.center().y());

    picture_ = QPixmap(size() * devicePixelRatioF());
    picture_.setDevicePixelRatio(devicePixelRatioF());
    picture_.fill(theme().canvas);
    QPainter painter(&picture_);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& note : scene_.notes())
        painter.fillRect(to_map_.mapRect(note->sceneBoundingRect()), theme().note);
    for (const auto& [name, item] : scene_.blocks()) {
        const Block& block = item->block();
        QRectF mark = to_map_.mapRect(item->body());
        mark.setSize(mark.size().expandedTo({1.5, 1.5}));
        painter.fillRect(mark,
                         block.findings.worst ? colour_of(*block.findings.worst) : header_colour(block));
    }
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    if (picture_.isNull()) draw_picture();
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    painter.fillRect(0, 0, width(), 1, theme().border);
    if (scene_.blocks().empty()) return;
    QColor veil = theme().accent;
    veil.setAlphaF(0.08F);
    painter.setPen(theme().accent);
    painter.setBrush(veil);
    painter.drawRect(to_map_.mapRect(view_.visible_area()).intersected(rect().adjusted(2, 3, -3, -3)));
}

void Minimap::resizeEvent(QResizeEvent* /*event*/) { forget_picture(); }

void Minimap::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) forget_picture();
}

void Minimap::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    view_.centerOn(to_map_.inverted().map(event->position()));
}

}  // namespace udop::editor
