#pragma once

#include <QFontMetrics>
#include <QRect>
#include <vector>

#include "editor/hardware/host_cards.hpp"

namespace udop::editor {

/// Where a card and its parts are drawn.
struct CardPlace {
    QRect frame;
    QRect title;  ///< Empty where the cards are too small for titles.
    QPoint origin;
    QSize cell;
    int gap = 0;
    int rows = 1;
    int core_columns = 1;
    int gpu_width = 0;

    /// Cores fill their rows from the left. GPUs fill columns to the right of them, from the top.
    [[nodiscard]] QRect core(int index) const;
    [[nodiscard]] QRect gpu(int index, int count) const;
};

struct CardLayout {
    std::vector<CardPlace> places;
    int height = 0;
};

/// Sets the cards in lines, as large as lets all of them show. If no size does, the lines run on below.
CardLayout lay_out_cards(const Cluster& cluster, const std::vector<HostCard>& cards, QSize room,
                         const QFontMetrics& font);

}  // namespace udop::editor
