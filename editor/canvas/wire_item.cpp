#include "editor/canvas/wire_item.hpp"

#include <QPainterPathStroker>
#include <QStyleOptionGraphicsItem>
#include <array>

#include "editor/canvas/block_item.hpp"
#include "editor/canvas/painting.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double grip_width = 12;

/// A long wire's bounds cover much that the wire does not, and stroking it is slow.
bool passes_through(const QPolygonF& points, const QRectF& area) {
    for (qsizetype i = 1; i < points.size(); i++)
        if (QRectF(points[i - 1], points[i]).normalized().adjusted(-4, -4, 4, 4).intersects(area))
            return true;
    return false;
}

}  // namespace

WireItem::WireItem(const Wire& wire, BlockItem& producer, BlockItem& consumer)
    : wire_(wire), producer_(producer), consumer_(consumer) {
    setFlags(ItemIsSelectable | ItemUsesExtendedStyleOption);
    setZValue(-1);
    producer_.attach(this);
    consumer_.attach(this);
    follow_ends();
}

WireItem::~WireItem() {
    producer_.detach(this);
    consumer_.detach(this);
}

void WireItem::set_wire(const Wire& wire) {
    if (wire == wire_) return;
    wire_ = wire;
    follow_ends();
}

void WireItem::set_probed(bool is_probed) {
    if (std::exchange(is_probed_, is_probed) != is_probed) follow_ends();
}

void WireItem::set_offered(bool is_offered) {
    is_offered_ = is_offered;
    update();
}

void WireItem::follow_ends() {
    prepareGeometryChange();
    path_ =
        wire_path(producer_.pin_position(false, wire_.ends.from.port),
                  consumer_.pin_position(true, wire_.ends.to.port), producer_.outline(), consumer_.outline());
    points_ = path_.toSubpathPolygons().value(0);
    middle_ = point_along(label_share_);
    label_ = label();
    bounds_ = (path_.controlPointRect() | label_rect(middle_, label_)).adjusted(-22, -10, 8, 10);
    shape_ = {};
}

QPointF WireItem::point_along(double share) const {
    double length = 0;
    for (qsizetype i = 1; i < points_.size(); i++) length += QLineF(points_[i - 1], points_[i]).length();
    double left = share * length;
    for (qsizetype i = 1; i < points_.size(); i++) {
        const QLineF piece(points_[i - 1], points_[i]);
        if (left < piece.length()) return piece.pointAt(left / piece.length());
        left -= piece.length();
    }
    return path_.currentPosition();
}

void WireItem::place_label(LabelPlacer& placer) {
    static constexpr std::array shares{0.5, 0.42, 0.58, 0.34, 0.66, 0.25, 0.75, 0.15, 0.85};
    const QRectF label = label_rect({}, label_);
    const double best = shares.at(placer.place(
        shares.size(), [&](std::size_t index) { return label.translated(point_along(shares.at(index))); }));
    if (std::exchange(label_share_, best) != best) follow_ends();
}

QString WireItem::label() const { return (is_probed_ ? "◉ " : "") + qt(wire_.label()); }

QString WireItem::tool_tip() const {
    const auto name = [](const End& end) {
        return escaped(end.node.starts_with('.') ? end.port : end.text());
    };
    return QString("<p style='white-space:pre'>%1 → %2<br>%3</p>")
               .arg(name(wire_.ends.from), name(wire_.ends.to), escaped(wire_.label())) +
           tool_tip_of(wire_.findings);
}

QPainterPath WireItem::shape() const {
    if (shape_.isEmpty()) {
        shape_ =
            QPainterPathStroker(QPen(Qt::black, grip_width, Qt::SolidLine, Qt::FlatCap)).createStroke(path_);
        shape_.setFillRule(Qt::WindingFill);
    }
    return shape_;
}

QColor WireItem::colour() const {
    if (is_offered_) return theme().success;
    if (isSelected()) return theme().accent;
    if (wire_.findings.worst) return colour_of(*wire_.findings.worst);
    return blend(colour_of(wire_.form), theme().wire, 0.45);
}

void WireItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) {
    const double scale = scale_of(*painter);
    if (passes_through(points_, option->exposedRect.adjusted(-1 / scale, -1 / scale, 1 / scale, 1 / scale))) {
        const Qt::PenStyle style = !wire_.delay.empty() ? Qt::DashLine
                                   : wire_.constant     ? Qt::DotLine
                                                        : Qt::SolidLine;
        const double width = isSelected() || is_offered_ ? 3.2 : 1.8;
        painter->setBrush(Qt::NoBrush);
        // A hairline is many times faster, and looks the same from afar.
        painter->setPen(width * scale < 1.2 ? QPen(colour(), 0) : QPen(colour(), width, style));
        painter->drawPath(path_);
    }
    if (scale >= small_text_scale &&
        label_rect(middle_, label_).adjusted(-20, -2, 2, 2).intersects(option->exposedRect))
        paint_label(*painter);
}

void WireItem::paint_label(QPainter& painter) const {
    const bool stands_out = wire_.findings.worst || isSelected();
    const QColor ink = stands_out ? colour() : is_probed_ ? theme().accent : theme().faint_text;
    if (!label_.isEmpty()) draw_label(painter, middle_, label_, ink, theme().canvas);
    if (wire_.findings.worst)
        draw_badge(painter, {label_rect(middle_, label_).left() - 8, middle_.y()}, *wire_.findings.worst);
}

}  // namespace udop::editor
