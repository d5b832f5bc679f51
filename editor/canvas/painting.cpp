#include "editor/canvas/painting.hpp"

#include <algorithm>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

void draw_arrowhead(QPainter& painter, const QPointF& tip, const QPointF& direction, const QColor& colour) {
    const QPointF across(-direction.y(), direction.x());
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(
        QPolygonF{tip, tip - 7 * direction + 3.5 * across, tip - 7 * direction - 3.5 * across});
}

void draw_loop_sign(QPainter& painter, const QPointF& centre) {
    painter.setPen(QPen(theme().loop, 1.5));
    painter.drawArc(QRectF(centre - QPointF(5, 5), QSizeF(10, 10)), 90 * 16, 300 * 16);
    draw_arrowhead(painter, centre + QPointF(5, -5), {1, 0}, theme().loop);
}

}  // namespace

double scale_of(const QPainter& painter) { return painter.worldTransform().m11(); }

QColor colour_of(const PortForm& form) {
    if (form.types.size() != 1) return theme().wire;
    const ElementType type = form.types.front();
    const int series = is_complex(type) ? 4 : is_integer(type) ? 1 : type == ElementType::float64 ? 2 : 0;
    return series_colour(series).lighter(theme().dark ? 135 : 110);
}

QColor colour_of(Severity severity) { return severity == Severity::error ? theme().error : theme().warning; }

QColor header_colour(const Block& block) {
    if (block.kind == Block::Kind::udop) return colour_of(block.category);
    return block.kind == Block::Kind::subgraph ? QColor(0x44546e) : QColor(0x6b7280);
}

void draw_text(QPainter& painter, const QRectF& line, Qt::Alignment side, const QString& text,
               Lettering lettering, const QColor& colour) {
    const QFont& font = canvas_font(lettering);
    const double spare = line.width() - text_width(text, lettering);
    const double indent = side == Qt::AlignLeft ? 0 : side == Qt::AlignRight ? spare : spare / 2;
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(
        QPointF(line.left() + std::max(indent, 0.0), line.center().y() + 0.35 * font.pixelSize()),
        spare > -0.5 ? text : QFontMetricsF(font).elidedText(text, Qt::ElideRight, line.width()));
}

QRectF label_rect(const QPointF& centre, const QString& text) {
    QRectF rect(0, 0, text_width(text, Lettering::small) + 10, 15);
    rect.moveCenter(centre);
    return rect;
}

void draw_label(QPainter& painter, const QPointF& centre, const QString& text, const QColor& colour,
                const QColor& patch) {
    const QRectF rect = label_rect(centre, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(patch);
    painter.drawRoundedRect(rect, 7, 7);
    draw_text(painter, rect, Qt::AlignHCenter, text, Lettering::small, colour);
}

void draw_badge(QPainter& painter, const QPointF& centre, Severity severity) {
    painter.setPen(QPen(Qt::white, 1.2));
    painter.setBrush(colour_of(severity));
    painter.drawEllipse(centre, 8, 8);
    painter.setPen(QPen(Qt::white, 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(centre + QPointF(0, -4), centre + QPointF(0, 0.8));
    painter.drawLine(centre + QPointF(0, 4), centre + QPointF(0, 4.1));
}

void draw_loop(QPainter& painter, const QRectF& content, const LoopFrame& loop, const QList<QLineF>& lines) {
    const QRectF frame = frame_around(content, loop);
    const QColor fill = blend(theme().canvas, theme().loop, 0.09);
    QColor veil = theme().loop;
    veil.setAlphaF(0.09F);
    painter.setPen(QPen(blend(theme().canvas, theme().loop, 0.6), 1.2));
    painter.setBrush(veil);
    painter.drawRoundedRect(frame, 10, 10);
    if (scale_of(painter) < detail_scale) return;
    draw_loop_sign(painter, frame.topLeft() + QPointF(18, 17));
    draw_text(painter, QRectF(frame.left() + 32, frame.top() + 6, frame.width() - 36, 20), Qt::AlignLeft,
              qt(loop.caption), Lettering::port, theme().loop);

    for (qsizetype lane = 0; lane < lines.size(); lane++) {
        const QLineF& line = lines[lane];
        const double side = 16 + 6.0 * static_cast<double>(lane);
        const double y = content.bottom() + 22 + 18.0 * static_cast<double>(lane);
        const double left = content.left() - side;
        const double right = content.right() + side;
        if (!line.isNull()) {
            painter.strokePath(
                rounded_line(
                    {line.p1(), {right, line.y1()}, {right, y}, {left, y}, {left, line.y2()}, line.p2()}),
                QPen(theme().loop, 1.6));
            draw_arrowhead(painter, {content.left(), y}, {-1, 0}, theme().loop);
        }
        const Carry& carry = loop.carries[lane];
        draw_label(painter, {content.center().x(), y}, qt(carry.input + " ← " + carry.output),
                   line.isNull() ? theme().error : theme().loop, fill);
    }
}

QString tool_tip_of(const Findings& findings) {
    constexpr std::size_t most_messages = 6;
    QString tip;
    for (std::size_t i = 0; i < std::min(findings.messages.size(), most_messages); i++)
        tip += QString("<p style='color:%1'>%2</p>")
                   .arg(colour_of(*findings.worst).name(), escaped(findings.messages[i]));
    return tip;
}

}  // namespace udop::editor
