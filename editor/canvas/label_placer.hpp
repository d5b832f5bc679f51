#pragma once

#include <QHash>
#include <QList>
#include <QPoint>
#include <QRectF>
#include <functional>

namespace udop::editor {

/// Remembers which parts of the canvas are taken, so that labels can keep out of each other's way.
class LabelPlacer {
public:
    void reserve(const QRectF& area);
    /// Reserves the first of the candidates that is free, or else the very first, and gives its index.
    std::size_t place(std::size_t count, const std::function<QRectF(std::size_t)>& candidate);

private:
    [[nodiscard]] bool is_free(const QRectF& area) const;

    QHash<QPoint, QList<QRectF>> taken_;  ///< By the cells of a coarse grid.
};

}  // namespace udop::editor
