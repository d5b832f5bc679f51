#include "editor/canvas/geometry.hpp"

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QHash>
#include <algorithm>
#include <array>
#include <cmath>

#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

constexpr double least_width = 130;
constexpr double widest_fact = 200;
constexpr double badge_room = 22;
constexpr double corner_radius = 10;
constexpr double stub_length = 22;

QFont make_font(int pixels, QFont::Weight weight) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);  // Hinted text does not scale with its box.
    return font;
}

double widest(const std::vector<Pin>& pins) {
    double width = 0;
    for (const Pin& pin : pins) width = std::max(width, text_width(qt(pin.name), Lettering::port));
    return width;
}

/// With room for a run's result, so that nothing collides once it is there.
QRectF outline_of(const Block& block) {
    const QRectF body = body_of(block, block.kind != Block::Kind::ports);
    return block.loop ? frame_around(body, *block.loop) : body;
}

double named_pin_y(const Block& block, bool is_input, const std::string& port) {
    return pin_y(block, block.pin(is_input, port) - (is_input ? block.inputs : block.outputs).data());
}

}  // namespace

const QFont& canvas_font(Lettering lettering) {
    static const std::array fonts{make_font(13, QFont::Bold), make_font(12, QFont::Normal),
                                  make_font(11, QFont::Normal)};
    return fonts.at(static_cast<std::size_t>(lettering));
}

double text_width(const QString& text, Lettering lettering) {
    // Shaping text is slow, and large graphs repeat their words.
    static std::array<QHash<QString, double>, 3> known;
    double& width = known.at(static_cast<std::size_t>(lettering))[text];
    if (width == 0) width = QFontMetricsF(canvas_font(lettering)).horizontalAdvance(text);
    return width;
}

QPointF snapped(const QPointF& point) {
    return {std::round(point.x() / grid_pitch) * grid_pitch, std::round(point.y() / grid_pitch) * grid_pitch};
}

QString heading_of(const Block& block) {
    return qt(block.kind == Block::Kind::ports ? block.title : block.name);
}

double pin_y(const Block& block, std::size_t index) {
    const double top = header_height + 4 + (block.kind == Block::Kind::ports ? 0 : title_height);
    return top + (static_cast<double>(index) + 0.5) * pin_pitch;
}

double facts_y(const Block& block) {
    return pin_y(block, std::max(block.inputs.size(), block.outputs.size())) - pin_pitch / 2 + 4;
}

QRectF body_of(const Block& block, bool with_result) {
    double width = std::max({text_width(heading_of(block), Lettering::name) + badge_room,
                             text_width(qt(block.title), Lettering::small),
                             widest(block.inputs) + widest(block.outputs) + 2 * text_margin});
    for (const std::string& fact : block.facts)
        width = std::max(width, std::min(widest_fact, text_width(qt(fact), Lettering::small)));
    width = std::max(width, block.kind == Block::Kind::ports ? 0 : least_width) + 2 * text_margin;
    const double facts = block.facts.empty() ? 0 : static_cast<double>(block.facts.size()) * fact_height + 10;
    return {0, 0, std::ceil(width / grid_pitch) * grid_pitch,
            facts_y(block) + facts + (with_result ? result_height : 0)};
}

QRectF frame_around(const QRectF& content, const LoopFrame& loop) {
    const auto lanes = static_cast<double>(loop.carries.size());
    const double side = 20 + 6 * lanes;
    const double caption = text_width(qt(loop.caption), Lettering::port) + 50;
    const double spare = std::max(0.0, caption - content.width() - 2 * side) / 2;
    return content.adjusted(-side - spare, -32, side + spare, 20 + 18 * lanes);
}

QRectF note_rect(const QString& text) {
    constexpr double widest_note = 260;
    const QRectF lines = QFontMetricsF(canvas_font(Lettering::port))
                             .boundingRect(QRectF(0, 0, widest_note, 0), Qt::TextWordWrap, text);
    return {0, 0, std::max(std::ceil(lines.width()), 100.0) + 2 * text_margin + 2,
            std::max(lines.height(), 16.0) + 2 * text_margin};
}

QPainterPath rounded_line(const QList<QPointF>& points) {
    const auto towards = [](const QPointF& corner, const QPointF& other) {
        const QLineF leg(corner, other);
        return leg.length() > 0 ? leg.pointAt(std::min(corner_radius / leg.length(), 0.5)) : corner;
    };
    QPainterPath path(points.front());
    for (qsizetype i = 1; i + 1 < points.size(); i++) {
        path.lineTo(towards(points[i], points[i - 1]));
        path.quadTo(points[i], towards(points[i], points[i + 1]));
    }
    path.lineTo(points.back());
    return path;
}

QPainterPath wire_path(const QPointF& from, const QPointF& to, const QRectF& producer,
                       const QRectF& consumer) {
    if (to.x() >= from.x() || producer.isNull()) {
        const QPointF pull(std::max(std::abs(to.x() - from.x()) / 2, 30.0), 0);
        QPainterPath path(from);
        path.cubicTo(from + pull, to - pull, to);
        return path;
    }
    // Wires from lower pins run further in, so that they nest instead of crossing.
    const double nesting = std::max(0.0, producer.bottom() - from.y()) / 4;
    double lane = std::max(producer.bottom(), consumer.bottom()) + stub_length + nesting;
    if (consumer.top() - producer.bottom() > stub_length) lane = (consumer.top() + producer.bottom()) / 2;
    if (producer.top() - consumer.bottom() > stub_length) lane = (producer.top() + consumer.bottom()) / 2;
    const double right = producer.right() + stub_length + nesting / 2;
    const double left = consumer.left() - stub_length - nesting / 2;
    return rounded_line({from, {right, from.y()}, {right, lane}, {left, lane}, {left, to.y()}, to});
}

Spots arrange_unplaced(const Diagram& diagram) {
    if (diagram.spots.size() == diagram.blocks.size()) return {};
    std::vector<const Block*> blocks;
    std::vector<QRectF> outlines;
    std::vector<LayoutBox> boxes;
    std::map<std::string_view, int> indices;
    QRectF taken;
    for (const Block& block : diagram.blocks) {
        const QRectF outline = outline_of(block);
        if (const auto spot = diagram.spots.find(block.name); spot != diagram.spots.end()) {
            taken |= outline.translated(to_point(spot->second));
            continue;
        }
        indices[block.name] = static_cast<int>(blocks.size());
        blocks.push_back(&block);
        outlines.push_back(outline);
        boxes.push_back({outline.width(), outline.height()});
    }
    std::vector<LayoutArc> arcs;
    for (const Wire& wire : diagram.wires) {
        if (!indices.contains(wire.ends.from.node) || !indices.contains(wire.ends.to.node)) continue;
        const int from = indices[wire.ends.from.node];
        const int to = indices[wire.ends.to.node];
        arcs.push_back({from, to,
                        named_pin_y(*blocks[from], false, wire.ends.from.port) - outlines[from].top(),
                        named_pin_y(*blocks[to], true, wire.ends.to.port) - outlines[to].top(),
                        text_width(qt(wire.label()), Lettering::small) + 44, !wire.delay.empty()});
    }
    // Ports without wires still belong at the two ends.
    if (indices.contains(inlet) && indices.contains(outlet) &&
        (blocks.front()->outputs.size() == 1 || blocks[indices[outlet]]->inputs.size() == 1))
        for (const auto& [name, index] : indices) {
            if (name != inlet && blocks.front()->outputs.size() == 1) arcs.push_back({indices[inlet], index});
            if (name != outlet && blocks[indices[outlet]]->inputs.size() == 1)
                arcs.push_back({index, indices[outlet]});
        }

    const QPointF origin = taken.isNull() ? QPointF() : taken.bottomLeft() + QPointF(0, 40);
    const std::vector<Spot> corners = lay_out(boxes, arcs);
    Spots spots;
    for (std::size_t i = 0; i < blocks.size(); i++)
        spots[blocks[i]->name] = to_spot((origin + to_point(corners[i]) - outlines[i].topLeft()).toPoint());
    return spots;
}

}  // namespace udop::editor
