// A grid of values drawn in colours, beside a scale: the heat map and the waterfall.
#pragma once

#include <cmath>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "figure.hpp"

namespace components {

class Palette {
public:
    explicit Palette(const std::string& name) {
        // Nine samples of the map by Smith, van der Walt and Firing, which is in the public domain.
        static constexpr std::uint32_t viridis[] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                                    0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
        static constexpr std::uint32_t diverging[] = {0x17407F, 0x5C9BCB, 0xF6F6F6, 0xE0805F, 0x8C1526};
        static constexpr std::uint32_t grey[] = {0x000000, 0xFFFFFF};
        if (name == "viridis")
            stops_ = viridis;
        else if (name == "diverging")
            stops_ = diverging;
        else if (name == "grey" || name == "gray")
            stops_ = grey;
        else
            throw std::runtime_error("there is no palette \"" + name +
                                     "\"; choose viridis, diverging or grey");
        is_centred_ = stops_.data() == diverging;
    }

    // The middle of the diverging palette stands for zero.
    [[nodiscard]] Range fitted_to(const Range& values) const {
        const double size = std::fmax(-values.low, values.high);
        return is_centred_ ? Range{-size, size} : values;
    }

    [[nodiscard]] Colour at(double part) const {
        if (std::isnan(part)) return colour_of(0xC8C8C8);
        const double position = clamped(part, 0, 1) * (stops_.size() - 1);
        const std::size_t below = std::fmin(position, stops_.size() - 2);
        return mixed(colour_of(stops_[below]), colour_of(stops_[below + 1]), position - below);
    }

private:
    std::span<const std::uint32_t> stops_;
    bool is_centred_;
};

// The samples along one axis, of which each `group` in a row share a cell.
struct Samples {
    long count = 0;
    long group = 1;
    double start = 0;  // The coordinate of the first sample's middle.
    double step = 1;

    // Groups them into `most` cells or fewer.
    static Samples within(long most, long count, double start, double step) {
        if (!std::isfinite(start) || !std::isfinite(step) || step == 0)
            throw std::runtime_error("an axis needs a finite start, and a finite step that is not 0");
        return {count, count > most ? (count + most - 1) / most : 1, start, step};
    }

    [[nodiscard]] long cells() const { return (count + group - 1) / group; }
    [[nodiscard]] double middle_of(double cell) const { return start + ((cell + 0.5) * group - 0.5) * step; }

    [[nodiscard]] Axis axis(bool reversed) const {
        if (count == 0) return {};
        const double first = start - step / 2;
        const double last = start + (count - 0.5) * step;
        return reversed ? Axis(last, first) : Axis(first, last);
    }

    struct Cells {
        long begin, end;
    };

    // Those whose middles a pixel holds. If there are none, the one that holds the pixel's middle.
    [[nodiscard]] Cells under(int pixel, int pixels) const {
        const double ratio = static_cast<double>(count) / group / pixels;
        const long begin = std::lround(pixel * ratio);
        const long end = pixel + 1 == pixels ? cells() : std::lround((pixel + 1) * ratio);
        const long nearest = (pixel + 0.5) * ratio;
        return ratio > 1 ? Cells{begin, end} : Cells{nearest, nearest + 1};
    }
};

struct CellGrid {
    Samples x, y;
    std::vector<double> cells;  // Column after column.

    [[nodiscard]] double at(long column, long row) const { return cells[column * y.cells() + row]; }
};

struct ColourMap {
    enum class Pixel { mean, maximum };  // Of the cells that it covers, but for NaNs.

    Page page;
    std::string value_label;
    Palette palette;
    Pixel pixel;
    bool y_down = false;
    bool to_scale = false;

    // `values` spans the palette.
    [[nodiscard]] Figure draw(const CellGrid& grid, const Axis& values) const {
        const double em = page.em();
        const double ticks_length = page.length_of(page.upright_ticks(values, page.height - 5 * em));
        const double side = ticks_length + (value_label.empty() ? 5.4 : 7.6) * em;
        Figure figure(page, grid.x.axis(false), grid.y.axis(y_down), side, to_scale);
        const Rectangle& frame = figure.frame();
        if (grid.cells.empty())
            figure.say_empty();
        else
            paint(figure.canvas(), frame, grid, values);
        const Rectangle bar{frame.right + static_cast<int>(1.5 * em), frame.top,
                            frame.right + static_cast<int>(3 * em), frame.bottom};
        for (int y = bar.top; y < bar.bottom; y++)
            figure.canvas().fill({bar.left, y, bar.right, y + 1},
                                 palette.at((bar.bottom - y - 0.5) / bar.height()));
        figure.draw_scale(bar, page.upright_ticks(values, bar.height()), value_label, 1);
        return figure;
    }

private:
    void paint(Canvas& canvas, const Rectangle& frame, const CellGrid& grid, const Axis& values) const {
        for (int x = 0; x < frame.width(); x++) {
            const Samples::Cells columns = grid.x.under(x, frame.width());
            for (int y = 0; y < frame.height(); y++) {
                const double value = combined(grid, columns, grid.y.under(y, frame.height()));
                canvas.set(frame.left + x, y_down ? frame.top + y : frame.bottom - 1 - y,
                           palette.at(values.part(value)));
            }
        }
    }

    [[nodiscard]] double combined(const CellGrid& grid, Samples::Cells columns, Samples::Cells rows) const {
        double sum = 0;
        double greatest = NAN;
        long count = 0;
        for (long column = columns.begin; column < columns.end; column++)
            for (long row = rows.begin; row < rows.end; row++) {
                const double value = grid.at(column, row);
                if (std::isnan(value)) continue;
                sum += value;
                if (count++ == 0 || value > greatest) greatest = value;
            }
        return pixel == Pixel::mean && count > 0 ? sum / count : greatest;
    }
};

}  // namespace components
