#pragma once

#include <QGraphicsItem>

#include "editor/document/diagram.hpp"

// The items that take no part in the wiring.
namespace udop::editor {

class NoteItem : public QGraphicsItem {
public:
    explicit NoteItem(int index);

    [[nodiscard]] int index() const { return index_; }
    void set_note(const Note& note);

    [[nodiscard]] QRectF boundingRect() const override { return rect_.adjusted(-2, -2, 2, 2); }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    int index_;
    QString text_;
    QRectF rect_;
};

/// The loop around the whole of a subgraph, as seen from inside.
class LoopItem : public QGraphicsItem {
public:
    LoopItem(const QRectF& content, LoopFrame loop, QList<QLineF> lines);

    [[nodiscard]] QRectF boundingRect() const override;
    [[nodiscard]] QPainterPath shape() const override { return {}; }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    QRectF content_;
    LoopFrame loop_;
    QList<QLineF> lines_;
};

}  // namespace udop::editor
