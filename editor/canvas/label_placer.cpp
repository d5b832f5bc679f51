#include "editor/canvas/label_placer.hpp"

#include <algorithm>
#include <cmath>

namespace udop::editor {
namespace {

QList<QPoint> cells_of(const QRectF& area) {
    constexpr double cell_side = 256;
    const auto cell = [](double position) { return static_cast<int>(std::floor(position / cell_side)); };
    QList<QPoint> cells;
    for (int y = cell(area.top()); y <= cell(area.bottom()); y++)
        for (int x = cell(area.left()); x <= cell(area.right()); x++) cells.emplace_back(x, y);
    return cells;
}

}  // namespace

void LabelPlacer::reserve(const QRectF& area) {
    for (const QPoint& cell : cells_of(area)) taken_[cell] << area;
}

bool LabelPlacer::is_free(const QRectF& area) const {
    return std::ranges::all_of(cells_of(area), [&](const QPoint& cell) {
        const QList<QRectF> others = taken_.value(cell);
        return std::ranges::none_of(others, [&](const QRectF& other) { return other.intersects(area); });
    });
}

std::size_t LabelPlacer::place(std::size_t count, const std::function<QRectF(std::size_t)>& candidate) {
    std::size_t index = 0;
    while (index < count && !is_free(candidate(index))) index++;
    if (index == count) index = 0;
    reserve(candidate(index));
    return index;
}

}  // namespace udop::editor
