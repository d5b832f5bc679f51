#pragma once

#include <QGraphicsItem>
#include <functional>
#include <optional>
#include <vector>

#include "editor/document/diagram.hpp"

namespace udop::editor {

class WireItem;

/// What the last compilation or run did with a node.
struct BlockResult {
    QString kernel;
    QString workers;
    QString time;      ///< Empty before a run.
    double share = 0;  ///< Of the slowest block's time.
    bool is_bottleneck = false;

    bool operator==(const BlockResult&) const = default;
};

struct PinRef {
    End end;
    bool is_input = false;

    bool operator==(const PinRef&) const = default;
};

class BlockItem : public QGraphicsItem {
public:
    explicit BlockItem(Block block);

    [[nodiscard]] const Block& block() const { return block_; }
    void set_block(const Block& block);
    [[nodiscard]] const std::optional<BlockResult>& result() const { return result_; }
    void set_result(const std::optional<BlockResult>& result);

    /// While a wire is drawn, the pins that it fits light up and the others fade. Empty to end that.
    void light_pins(const std::function<bool(const Pin&, bool is_input)>& fits);
    [[nodiscard]] bool is_lit(const PinRef& pin) const;

    /// In the scene's coordinates, as are the next three.
    [[nodiscard]] QPointF pin_position(bool is_input, std::string_view port) const;
    [[nodiscard]] std::optional<PinRef> pin_near(const QPointF& point, double reach) const;
    [[nodiscard]] QRectF body() const { return body_.translated(pos()); }
    [[nodiscard]] QRectF outline() const { return outline_.translated(pos()); }

    void attach(WireItem* wire) { wires_.push_back(wire); }
    void detach(WireItem* wire) { std::erase(wires_, wire); }
    [[nodiscard]] bool has_wires() const { return !wires_.empty(); }

    [[nodiscard]] QString tool_tip(const QPointF& point) const;

    [[nodiscard]] QRectF boundingRect() const override { return outline_.adjusted(-12, -4, 12, 12); }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

protected:
    QVariant itemChange(GraphicsItemChange change, const QVariant& value) override;

private:
    void reshape();
    [[nodiscard]] QPointF pin_point(bool is_input, std::size_t index) const;
    [[nodiscard]] std::optional<QColor> emphasis() const;
    void paint_loop(QPainter& painter) const;
    void paint_body(QPainter& painter) const;
    void paint_pin(QPainter& painter, bool is_input, std::size_t index) const;
    /// In place of the text that is too small to read from afar.
    void paint_large_name(QPainter& painter) const;
    void paint_facts(QPainter& painter) const;
    void paint_result(QPainter& painter) const;

    Block block_;
    std::optional<BlockResult> result_;
    QRectF body_;
    QRectF outline_;
    std::vector<bool> lit_;  ///< Inputs, then outputs.
    std::vector<WireItem*> wires_;
};

}  // namespace udop::editor
