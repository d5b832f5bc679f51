#pragma once

#include <QMenu>
#include <QPointer>
#include <QTimer>
#include <memory>

#include "editor/canvas/commands.hpp"
#include "editor/canvas/navigable_view.hpp"
#include "editor/canvas/wire_drag.hpp"

namespace udop::editor {

/// What a dragged palette entry carries: its UDOP's name.
inline constexpr const char* udop_mime_type = "application/x-udop-name";

/// Turns the user's gestures into commands.
class Canvas : public NavigableView {
    Q_OBJECT

public:
    Canvas(Session& session, GraphScene& scene, Commands& commands, QWidget* parent = nullptr);

    /// Where something new goes: at the pointer if that is over the canvas, else in a free place on view.
    [[nodiscard]] QPointF spot_for_new() const;
    /// While the menu lives, new things go where it was called up.
    void anchor_to(QMenu& menu, const QPoint& on_screen);
    /// Offers every UDOP, or those that fit `pin`.
    void pick_udop(const QPointF& spot, const QString& typed = {}, const std::optional<PinRef>& pin = {});
    void pick_node();
    /// Selects a node of any scope, and brings it on view.
    void go_to(const std::string& full_name);

Q_SIGNALS:
    /// A double click on the one selected item.
    void selection_opened();
    void menu_wanted(const QPoint& on_screen);

protected:
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void end_wire_drag(const QPoint& pointer);
    void follow_pointer_at_edge();
    /// Marks the wire in the area that the block could be spliced into.
    void offer_splice(const QRectF& area, const Block* block);
    [[nodiscard]] std::shared_ptr<const Component> dragged_component(const QDropEvent& event) const;

    Session& session_;
    GraphScene& scene_;
    Commands& commands_;
    std::unique_ptr<WireDrag> wire_drag_;
    std::optional<Connection> offered_;
    QPointer<QMenu> menu_;
    QPointF menu_spot_;
    QPoint pressed_at_;
    QTimer edge_timer_;
    bool was_empty_ = true;
};

}  // namespace udop::editor
