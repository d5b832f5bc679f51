#pragma once

#include <QAbstractScrollArea>
#include <optional>
#include <vector>

#include "editor/hardware/card_layout.hpp"

namespace udop::editor {

struct StageLabel {
    QString name;
    QString kernel;
    long workers = 0;
    bool faded = false;
};

/// What a PlacementView draws.
struct Placement {
    Cluster cluster;
    std::vector<StageLabel> stages;
    std::vector<HostCard> cards;
};

/// Draws a core or GPU as the view does, with a stripe for each of these colours.
void paint_seat(QPainter& painter, const QRect& rect, const std::vector<QColor>& colours, bool is_gpu);

/// The hosts as cards, with each core and GPU in the colours of its nodes.
class PlacementView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit PlacementView(const Placement& placement);

    /// To be called when the cards have changed.
    void lay_out();
    /// Scrolls to a stage that is not faded, unless one shows already.
    void reveal();

    /// In the viewport.
    [[nodiscard]] QRect core_rect(int card, int core) const;
    [[nodiscard]] QString tip_at(QPoint point) const;

Q_SIGNALS:
    void stage_chosen(int stage);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// A core or GPU as it is drawn.
    struct Cell {
        QRect rect;
        bool is_gpu = false;
        int number = 0;
        const std::vector<Tenant>* tenants = nullptr;  ///< Null if it is idle.
        QString name;
    };
    struct Hit {
        std::size_t card = 0;
        std::optional<Cell> cell;
        std::optional<int> stage;
    };

    [[nodiscard]] std::vector<Cell> cells_in(std::size_t card, const QRect& area) const;
    [[nodiscard]] std::optional<Hit> hit_at(QPoint point) const;
    [[nodiscard]] bool names_fit(const Cell& cell) const;
    [[nodiscard]] QPoint scrolled() const;
    void paint_card(QPainter& painter, std::size_t card, const QRect& area) const;
    void paint_cell(QPainter& painter, const Cell& cell) const;

    const Placement& placement_;
    CardLayout layout_;
};

}  // namespace udop::editor
