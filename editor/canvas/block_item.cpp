#include "editor/canvas/block_item.hpp"

#include "editor/canvas/painting.hpp"
#include "editor/canvas/wire_item.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double radius = 7;
constexpr double pin_radius = 4.5;

QRectF line_at(const QRectF& body, double top, double height) {
    return {text_margin, top, body.width() - 2 * text_margin, height};
}

}  // namespace

BlockItem::BlockItem(Block block) : block_(std::move(block)) {
    setFlags(ItemIsMovable | ItemIsSelectable | ItemSendsGeometryChanges);
    reshape();
}

void BlockItem::set_block(const Block& block) {
    if (block == block_) return;
    block_ = block;
    lit_.clear();
    reshape();
}

void BlockItem::set_result(const std::optional<BlockResult>& result) {
    if (result == result_) return;
    result_ = result;
    reshape();
}

void BlockItem::reshape() {
    prepareGeometryChange();
    body_ = body_of(block_, result_.has_value());
    outline_ = block_.loop ? frame_around(body_, *block_.loop) : body_;
    for (WireItem* wire : wires_) wire->follow_ends();
}

QVariant BlockItem::itemChange(GraphicsItemChange change, const QVariant& value) {
    if (change == ItemPositionHasChanged)
        for (WireItem* wire : wires_) wire->follow_ends();
    if (change == ItemSelectedHasChanged) setZValue(value.toBool() ? 1 : 0);
    return value;
}

void BlockItem::light_pins(const std::function<bool(const Pin&, bool)>& fits) {
    lit_.clear();
    if (fits) {
        for (const Pin& pin : block_.inputs) lit_.push_back(fits(pin, true));
        for (const Pin& pin : block_.outputs) lit_.push_back(fits(pin, false));
    }
    update();
}

bool BlockItem::is_lit(const PinRef& pin) const {
    const Pin* found = block_.pin(pin.is_input, pin.end.port);
    if (found == nullptr || lit_.empty()) return false;
    return lit_[pin.is_input ? found - block_.inputs.data()
                             : std::ssize(block_.inputs) + (found - block_.outputs.data())];
}

QPointF BlockItem::pin_point(bool is_input, std::size_t index) const {
    return {is_input ? body_.left() : body_.right(), pin_y(block_, index)};
}

QPointF BlockItem::pin_position(bool is_input, std::string_view port) const {
    const Pin* pin = block_.pin(is_input, port);
    const Pin* first = (is_input ? block_.inputs : block_.outputs).data();
    return pos() + (pin != nullptr ? pin_point(is_input, pin - first) : body_.center());
}

std::optional<PinRef> BlockItem::pin_near(const QPointF& point, double reach) const {
    for (const bool is_input : {true, false}) {
        const std::vector<Pin>& pins = is_input ? block_.inputs : block_.outputs;
        for (std::size_t index = 0; index < pins.size(); index++) {
            const QPointF offset = point - pos() - pin_point(is_input, index);
            if (std::abs(offset.x()) <= reach && std::abs(offset.y()) <= pin_pitch / 2)
                return PinRef{{block_.name, pins[index].name}, is_input};
        }
    }
    return std::nullopt;
}

QString BlockItem::tool_tip(const QPointF& point) const {
    if (const std::optional<PinRef> near = pin_near(point, 3 * text_margin)) {
        const Pin& pin = *block_.pin(near->is_input, near->end.port);
        if (pin.name.empty()) return "Wire a port here to make it a port of the subgraph";
        if (!pin.form.types.empty() && !pin.faulty)
            return QString("<p style='white-space:pre'><b>%1</b>  %2</p>")
                .arg(escaped(pin.name), escaped(describe(pin.form)));
    }
    const char* advice = block_.kind == Block::Kind::subgraph ? "<p>Double-click to enter it.</p>" : "";
    return QString("<p><b>%1</b><br>%2</p>").arg(escaped(block_.title), escaped(block_.description)) +
           advice + tool_tip_of(block_.findings);
}

QPainterPath BlockItem::shape() const {
    QPainterPath path;
    path.setFillRule(Qt::WindingFill);
    path.addRect(body_.adjusted(-pin_radius, 0, pin_radius, 0));
    if (block_.loop) path.addRect(QRectF(outline_.topLeft(), QPointF(outline_.right(), 0)));
    return path;
}

std::optional<QColor> BlockItem::emphasis() const {
    if (isSelected()) return theme().accent;
    if (block_.findings.worst) return colour_of(*block_.findings.worst);
    if (result_ && result_->is_bottleneck) return theme().warning;
    return std::nullopt;
}

void BlockItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    if (scale_of(*painter) < detail_scale) {
        painter->setRenderHint(QPainter::Antialiasing, false);
        return painter->fillRect(body_,
                                 emphasis().value_or(blend(header_colour(block_), theme().canvas, 0.3)));
    }
    if (block_.loop) paint_loop(*painter);
    paint_body(*painter);
    for (std::size_t index = 0; index < block_.inputs.size(); index++) paint_pin(*painter, true, index);
    for (std::size_t index = 0; index < block_.outputs.size(); index++) paint_pin(*painter, false, index);
    if (result_) paint_result(*painter);
    scale_of(*painter) >= small_text_scale ? paint_facts(*painter) : paint_large_name(*painter);
}

void BlockItem::paint_loop(QPainter& painter) const {
    QList<QLineF> lines;
    for (const auto& [output, input] : block_.loop->carries) {
        const bool is_whole = block_.pin(false, output) != nullptr && block_.pin(true, input) != nullptr;
        lines << (is_whole ? QLineF(pin_position(false, output), pin_position(true, input)).translated(-pos())
                           : QLineF());
    }
    draw_loop(painter, body_, *block_.loop, lines);
}

void BlockItem::paint_body(QPainter& painter) const {
    painter.setPen(QPen(theme().border, 1));
    painter.setBrush(theme().surface);
    // A subgraph looks like a stack of nodes.
    if (block_.kind == Block::Kind::subgraph)
        painter.drawRoundedRect(body_.adjusted(5, 5, -5, 5), radius, radius);
    painter.setPen(Qt::NoPen);
    painter.drawRoundedRect(body_, radius, radius);
    painter.setBrush(header_colour(block_));
    painter.drawRoundedRect(QRectF(0, 0, body_.width(), header_height), radius, radius);
    painter.drawRect(QRectF(0, radius, body_.width(), header_height - radius));

    const Qt::PenStyle style = block_.kind == Block::Kind::unknown ? Qt::DashLine : Qt::SolidLine;
    painter.setPen(QPen(emphasis().value_or(theme().border), emphasis() ? 2 : 1, style));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(body_, radius, radius);
    draw_text(painter, line_at(body_, 0, header_height), Qt::AlignLeft, heading_of(block_), Lettering::name,
              Qt::white);
    if (block_.findings.worst)
        draw_badge(painter, {body_.right() - 14, header_height / 2}, *block_.findings.worst);
}

void BlockItem::paint_pin(QPainter& painter, bool is_input, std::size_t index) const {
    const Pin& pin = (is_input ? block_.inputs : block_.outputs)[index];
    const QPointF centre = pin_point(is_input, index);
    const bool is_lit = !lit_.empty() && lit_[is_input ? index : block_.inputs.size() + index];
    const double fade = lit_.empty() || is_lit ? 0 : 0.7;
    if (is_lit) {
        painter.setPen(QPen(theme().success, 1.5));
        painter.setBrush(blend(theme().surface, theme().success, 0.3));
        painter.drawEllipse(centre, 9, 9);
    }
    const QColor colour = blend(pin.faulty ? theme().error : colour_of(pin.form), theme().surface, fade);
    painter.setPen(QPen(colour, 1.6));
    painter.setBrush(pin.wired ? colour : theme().surface);
    constexpr double tip = pin_radius + 1;
    if (!pin.form.types.empty() && !pin.form.any_shape && pin.form.shape.empty())
        painter.drawPolygon(QPolygonF{{-tip, 0}, {0, -tip}, {tip, 0}, {0, tip}}.translated(centre));
    else
        painter.drawEllipse(centre, pin_radius, pin_radius);
    if (scale_of(painter) < small_text_scale) return;
    const bool is_idle = pin.name.empty() || (pin.is_optional && !pin.wired);
    const QColor ink = pin.faulty ? theme().error : is_idle ? theme().faint_text : theme().text;
    draw_text(painter, line_at(body_, centre.y() - pin_pitch / 2, pin_pitch),
              is_input ? Qt::AlignLeft : Qt::AlignRight, pin.name.empty() ? "new" : qt(pin.name),
              Lettering::port, blend(ink, theme().surface, fade));
}

void BlockItem::paint_large_name(QPainter& painter) const {
    const QString name = heading_of(block_);
    const double size =
        std::min((body_.width() - text_margin) / (text_width(name, Lettering::port) + 1), 2.6);
    painter.save();
    painter.translate(body_.center().x(), (header_height + facts_y(block_)) / 2);
    painter.scale(size, size);
    draw_text(painter, body_.translated(-body_.center()), Qt::AlignHCenter, name, Lettering::port,
              theme().text);
    painter.restore();
}

void BlockItem::paint_facts(QPainter& painter) const {
    if (block_.kind != Block::Kind::ports)
        draw_text(painter, line_at(body_, header_height + 3, title_height), Qt::AlignLeft, qt(block_.title),
                  Lettering::small, theme().faint_text);
    if (block_.facts.empty()) return;
    double top = facts_y(block_);
    painter.setPen(QPen(blend(theme().border, theme().surface, 0.4), 1));
    painter.drawLine(QPointF(1, top), QPointF(body_.right() - 1, top));
    for (const std::string& fact : block_.facts) {
        draw_text(painter, line_at(body_, top + 5, fact_height), Qt::AlignLeft, qt(fact), Lettering::small,
                  theme().faint_text);
        top += fact_height;
    }
}

void BlockItem::paint_result(QPainter& painter) const {
    const QRectF card(4, body_.bottom() - result_height, body_.width() - 8, result_height - 4);
    const QColor tint = result_->is_bottleneck ? theme().warning : theme().accent;
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(theme().surface, tint, 0.08));
    painter.drawRoundedRect(card, 4, 4);
    painter.setBrush(blend(theme().surface, tint, 0.28));
    painter.drawRoundedRect(QRectF(card.topLeft(), QSizeF(card.width() * result_->share, card.height())), 4,
                            4);
    if (scale_of(painter) < small_text_scale) return;
    const QRectF second = line_at(body_, card.top() + 2 + fact_height, fact_height);
    draw_text(painter, second.translated(0, -fact_height), Qt::AlignLeft, result_->kernel, Lettering::small,
              theme().text);
    draw_text(painter, second, Qt::AlignRight, result_->time, Lettering::small, theme().text);
    draw_text(painter, second.adjusted(0, 0, -text_width(result_->time, Lettering::small) - 4, 0),
              Qt::AlignLeft, result_->workers, Lettering::small, theme().text);
    if (result_->is_bottleneck)
        draw_label(painter, {body_.center().x(), body_.bottom() + 2}, "bottleneck", theme().surface,
                   theme().warning);
}

}  // namespace udop::editor
