#pragma once

#include <QGraphicsView>
#include <optional>

namespace udop::editor {

/// An endless, gridded plane. The wheel zooms about the pointer. The middle button pans, as do Space with the
/// left button and two fingers on a touch pad.
class NavigableView : public QGraphicsView {
    Q_OBJECT

public:
    explicit NavigableView(QGraphicsScene& scene, QWidget* parent = nullptr);

    [[nodiscard]] double zoom() const { return transform().m11(); }
    void set_zoom(double zoom);
    /// Shows all of the area, but no larger than life.
    void fit(const QRectF& area);
    void fit_all() { fit(scene()->itemsBoundingRect()); }
    /// Moves and zooms only as far as it takes to read what is there.
    void reveal(const QRectF& area);
    void pan_by(const QPoint& pixels);
    [[nodiscard]] QRectF visible_area() const;
    /// Call it when items have moved, so that there is always room beyond them.
    void make_room();

Q_SIGNALS:
    void moved();

protected:
    [[nodiscard]] bool is_panning() const { return grip_.has_value(); }
    [[nodiscard]] bool starts_panning(const QMouseEvent& event) const;

    void drawBackground(QPainter* painter, const QRectF& area) override;
    void scrollContentsBy(int dx, int dy) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void zoom_about(double zoom, const QPoint& fixed);
    void hold_space(bool is_held);

    std::optional<QPoint> grip_;
    bool is_space_held_ = false;
};

}  // namespace udop::editor
