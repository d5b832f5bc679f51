#pragma once

#include <QPixmap>
#include <QWidget>

#include "editor/canvas/graph_scene.hpp"
#include "editor/canvas/navigable_view.hpp"

namespace udop::editor {

/// The whole graph in small, with the part that is on view. A click or a drag goes there.
class Minimap : public QWidget {
public:
    Minimap(const GraphScene& scene, NavigableView& view, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void forget_picture();
    void draw_picture();

    const GraphScene& scene_;
    NavigableView& view_;
    QPixmap picture_;
    QTransform to_map_;
};

}  // namespace udop::editor
