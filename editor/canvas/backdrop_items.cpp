#include "editor/canvas/backdrop_items.hpp"

#include "editor/canvas/painting.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {

NoteItem::NoteItem(int index) : index_(index) {
    setFlags(ItemIsMovable | ItemIsSelectable);
    setZValue(-2);
}

void NoteItem::set_note(const Note& note) {
    prepareGeometryChange();
    text_ = qt(note.text);
    rect_ = note_rect(text_);
    setPos(to_point(note.spot));
}

void NoteItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    painter->setPen(isSelected() ? QPen(theme().accent, 2) : QPen(blend(theme().note, theme().text, 0.2), 1));
    painter->setBrush(theme().note);
    painter->drawRoundedRect(rect_, 4, 4);
    if (scale_of(*painter) < detail_scale) return;
    painter->setFont(canvas_font(Lettering::port));
    painter->setPen(text_.isEmpty() ? theme().faint_text : theme().text);
    painter->drawText(rect_.adjusted(text_margin, text_margin, -text_margin, 0),
                      Qt::TextWordWrap | Qt::TextDontClip, text_.isEmpty() ? "Empty note" : text_);
}

LoopItem::LoopItem(const QRectF& content, LoopFrame loop, QList<QLineF> lines)
    : content_(content), loop_(std::move(loop)), lines_(std::move(lines)) {
    setZValue(-3);
    setAcceptedMouseButtons(Qt::NoButton);
}

QRectF LoopItem::boundingRect() const { return frame_around(content_, loop_).adjusted(-2, -2, 2, 2); }

void LoopItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    draw_loop(*painter, content_, loop_, lines_);
}

}  // namespace udop::editor
