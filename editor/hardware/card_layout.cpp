#include "editor/hardware/card_layout.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace udop::editor {
namespace {

constexpr int card_margin = 8;
constexpr int widest_title = 260;

struct Scale {
    QSize cell;
    int gap;
    int padding;
    bool titled = true;
};

constexpr Scale scrolling_scale{{14, 14}, 2, 5};
constexpr std::array scales{Scale{{150, 120}, 6, 8},   Scale{{120, 96}, 6, 8},     Scale{{104, 60}, 4, 8},
                            Scale{{76, 96}, 4, 8},     Scale{{76, 44}, 4, 6},      Scale{{60, 24}, 3, 6},
                            Scale{{28, 28}, 3, 6},     Scale{{20, 20}, 2, 5},      scrolling_scale,
                            Scale{{10, 10}, 1, 4},     Scale{{9, 9}, 1, 3, false}, Scale{{7, 7}, 1, 2, false},
                            Scale{{5, 6}, 1, 2, false}};

int divide_up(int amount, int by) { return (amount + by - 1) / by; }

CardPlace place_card(const HostGroup& group, const HostCard& card, const Scale& scale, int width,
                     const QFontMetrics& font) {
    CardPlace place{.cell = scale.cell, .gap = scale.gap};
    const QSize step = scale.cell + QSize(scale.gap, scale.gap);
    const int gpus = static_cast<int>(group.gpus.size());
    place.gpu_width = scale.cell.width() > 40 ? scale.cell.width() : scale.cell.width() * 3 / 2;
    const auto width_of_gpus = [&] {
        return gpus == 0 ? 0 : divide_up(gpus, place.rows) * (place.gpu_width + scale.gap) + scale.gap;
    };

    // Blocks such as 4 by 2 and 16 by 4 are easier to count than long lines.
    int columns = 4;
    while (columns * columns < group.cores * 2) columns *= 2;
    place.rows = divide_up(group.cores, columns);
    const int room = width - 2 * scale.padding - width_of_gpus() + scale.gap;
    place.core_columns = std::max(std::min({columns, group.cores, room / step.width()}), 1);
    place.rows = divide_up(group.cores, place.core_columns);
    place.core_columns = divide_up(group.cores, place.rows);

    const int cells_width = place.core_columns * step.width() + width_of_gpus() - scale.gap;
    const int title_height = scale.titled ? font.height() + 2 : 0;
    // A run of hosts says how many it is, even where single hosts are nameless.
    const int title_width =
        scale.titled || card.hosts > 1 ? std::min(font.horizontalAdvance(card.title) + 4, widest_title) : 0;
    const int cells_height = place.rows * step.height() - scale.gap;
    place.origin = {scale.padding, scale.padding + title_height};
    place.title =
        scale.titled
            ? QRect(scale.padding, scale.padding - 2, std::max(cells_width, title_width), title_height)
            : QRect(scale.padding + cells_width + 4, scale.padding, title_width, cells_height);
    const int right = std::max(scale.padding + cells_width, title_width > 0 ? place.title.right() + 1 : 0);
    place.frame = {0, 0, right + scale.padding, place.origin.y() + cells_height + scale.padding};
    return place;
}

/// Gives up once the lines pass `most_height`.
CardLayout flow(const Cluster& cluster, const std::vector<HostCard>& cards, const Scale& scale, int width,
                int most_height, const QFontMetrics& font) {
    CardLayout layout;
    const int spacing = scale.padding + 1;
    QPoint corner(card_margin, card_margin);
    int bottom = 0;
    for (const HostCard& card : cards) {
        CardPlace place = place_card(cluster.groups[card.group], card, scale, width - 2 * card_margin, font);
        if (corner.x() > card_margin && corner.x() + place.frame.width() > width - card_margin)
            corner = {card_margin, bottom + spacing};
        place.frame.translate(corner);
        place.title.translate(corner);
        place.origin += corner;
        corner.rx() += place.frame.width() + spacing;
        bottom = std::max(bottom, place.frame.bottom() + 1);
        layout.places.push_back(place);
        layout.height = bottom + card_margin;
        if (layout.height > most_height) break;
    }
    return layout;
}

}  // namespace

QRect CardPlace::core(int index) const {
    return {origin + QPoint(index % core_columns * (cell.width() + gap),
                            index / core_columns * (cell.height() + gap)),
            cell};
}

QRect CardPlace::gpu(int index, int count) const {
    const int rows_each = std::max(rows / count, 1);
    const int in_column = rows / rows_each;
    return {origin.x() + core_columns * (cell.width() + gap) + gap + index / in_column * (gpu_width + gap),
            origin.y() + index % in_column * rows_each * (cell.height() + gap), gpu_width,
            rows_each * (cell.height() + gap) - gap};
}

CardLayout lay_out_cards(const Cluster& cluster, const std::vector<HostCard>& cards, QSize room,
                         const QFontMetrics& font) {
    const auto is_inside = [&](const CardPlace& place) { return place.frame.right() < room.width(); };
    for (const Scale& scale : scales) {
        CardLayout layout = flow(cluster, cards, scale, room.width(), room.height(), font);
        if (layout.height <= room.height() && std::ranges::all_of(layout.places, is_inside)) return layout;
    }
    return flow(cluster, cards, scrolling_scale, room.width(), std::numeric_limits<int>::max(), font);
}

}  // namespace udop::editor
