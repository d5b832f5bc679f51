#pragma once

#include <QGraphicsItem>

#include "editor/canvas/label_placer.hpp"
#include "editor/document/diagram.hpp"

namespace udop::editor {

class BlockItem;

/// It must not outlive the blocks at its ends.
class WireItem : public QGraphicsItem {
public:
    WireItem(const Wire& wire, BlockItem& producer, BlockItem& consumer);
    ~WireItem() override;

    [[nodiscard]] const Wire& wire() const { return wire_; }
    void set_wire(const Wire& wire);
    void set_probed(bool is_probed);
    /// While a node that would be spliced into it hovers there.
    void set_offered(bool is_offered);
    void follow_ends();
    void place_label(LabelPlacer& placer);

    /// Where its label is.
    [[nodiscard]] QPointF middle() const { return middle_; }
    [[nodiscard]] QString tool_tip() const;

    [[nodiscard]] QRectF boundingRect() const override { return bounds_; }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    [[nodiscard]] QPointF point_along(double share) const;
    [[nodiscard]] QColor colour() const;
    [[nodiscard]] QString label() const;
    void paint_label(QPainter& painter) const;

    Wire wire_;
    BlockItem& producer_;
    BlockItem& consumer_;
    bool is_probed_ = false;
    bool is_offered_ = false;
    QPainterPath path_;
    QPolygonF points_;  ///< The path as straight pieces.
    double label_share_ = 0.5;
    QPointF middle_;
    QString label_;
    QRectF bounds_;
    mutable QPainterPath shape_;  ///< Made at its first use.
};

}  // namespace udop::editor
