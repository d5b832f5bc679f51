#include <memory>

#include "../support/output_file.hpp"
#include "plot/colour_map.hpp"

/// UDOP PlotHeatMap
/// Draws the last token in colours, as a PNG with axes. Row 0 is at the bottom, or with `y_down` at the top.
/// The colours run from `minimum` to `maximum`, or fit the data if those are equal.
/// The `palette` is viridis, diverging or grey. `contours` is a number of lines at evenly spaced values.
/// Column k lies at x = `x_start` + k `x_step`, and row i at y = `y_start` + i `y_step`.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[H][W] in
/// + double x_start = 0
/// + double x_step = 1
/// + double y_start = 0
/// + double y_step = 1
/// PARAM path path
/// PARAM string title = ""
/// PARAM string x_label = ""
/// PARAM string y_label = ""
/// PARAM string value_label = ""
/// PARAM double minimum = 0
/// PARAM double maximum = 0
/// PARAM string palette = "viridis"
/// PARAM int contours = 0
/// PARAM bool y_down = false
/// PARAM bool to_scale = false
/// PARAM int width = 960
/// PARAM int height = 800
/// EFFECTS
/// CATEGORY Files

namespace components {

// By marching squares: each square between four cells adds the pieces of the line that cross it.
inline void add_contour(std::vector<Path>& pieces, const CellGrid& grid, double level, const Figure& figure) {
    constexpr int corner_x[] = {0, 1, 1, 0, 0};
    constexpr int corner_y[] = {0, 0, 1, 1, 0};
    for (long column = 0; column + 1 < grid.x.cells(); column++)
        for (long row = 0; row + 1 < grid.y.cells(); row++) {
            Point crossings[4];
            int count = 0;
            double sum = 0;
            for (int side = 0; side < 4; side++) {
                const double from = grid.at(column + corner_x[side], row + corner_y[side]);
                const double to = grid.at(column + corner_x[side + 1], row + corner_y[side + 1]);
                sum += from;
                if ((from < level) == (to < level)) continue;
                const double part = (level - from) / (to - from);
                const double x = column + std::lerp(corner_x[side], corner_x[side + 1], part);
                const double y = row + std::lerp(corner_y[side], corner_y[side + 1], part);
                crossings[count++] = figure.pixel_of({grid.x.middle_of(x), grid.y.middle_of(y)});
            }
            if (count == 0 || !std::isfinite(sum)) continue;
            // At a saddle, the middle's value says which corners are joined.
            const int shift = (sum / 4 < level) == (grid.at(column, row) < level) ? 0 : 1;
            for (int i = 0; i < count; i += 2)
                pieces.push_back({crossings[i + shift], crossings[(i + shift + 1) % count]});
        }
}

class HeatMap {
public:
    HeatMap(const char* path, ColourMap map, Range limits, int contours)
        : file_(path), map_(std::move(map)), limits_(limits), contours_(contours) {
        map_.page.check();
        check_limits(limits.low, limits.high);
        if (contours < 0 || contours > 100) throw std::runtime_error("contours must be from 0 to 100");
    }

    // Keeps the means of blocks that are finer than the pixels, and the range of the values themselves.
    template <class Number>
    void replace(const Number* values, long height, long width, Point start, Point step) {
        grid_.x = Samples::within(2L * map_.page.width, width, start.x, step.x);
        grid_.y = Samples::within(2L * map_.page.height, height, start.y, step.y);
        grid_.cells.resize(grid_.x.cells() * grid_.y.cells());
        range_ = {};
        for (long top = 0, row = 0; top < height; top += grid_.y.group, row++)
            for (long left = 0, column = 0; left < width; left += grid_.x.group, column++) {
                double sum = 0;
                long count = 0;
                for (long y = top; y < top + grid_.y.group && y < height; y++)
                    for (long x = left; x < left + grid_.x.group && x < width; x++) {
                        const double value = values[y * width + x];
                        if (std::isnan(value)) continue;
                        range_.include(value);
                        sum += value;
                        count++;
                    }
                grid_.cells[column * grid_.y.cells() + row] = count > 0 ? sum / count : NAN;
            }
    }

    void finish(bool stopped) {
        const Range range = limits_.low < limits_.high ? limits_ : map_.palette.fitted_to(range_);
        Figure figure = map_.draw(grid_, Axis::around(range, 0));
        for (int line = 1; line <= contours_ && range.low < range.high; line++) {
            const double part = line / (contours_ + 1.0);
            std::vector<Path> pieces;
            add_contour(pieces, grid_, std::lerp(range.low, range.high, part), figure);
            const Colour colour = is_dark(map_.palette.at(part)) ? paper : ink;
            figure.canvas().stroke(pieces, map_.page.em() / 10, colour, figure.frame(), 0.7);
        }
        file_.write(figure.finish());
        file_.commit(stopped);
    }

private:
    static bool is_dark(Colour colour) {
        return 0.3 * colour.red + 0.6 * colour.green + 0.1 * colour.blue < 128;
    }

    OutputFile file_;
    ColourMap map_;
    Range limits_;
    int contours_;
    CellGrid grid_;
    Range range_;
};

void open_heat_map(HeatMap** state, const char* path, const char* title, const char* x_label,
                   const char* y_label, const char* value_label, double minimum, double maximum,
                   const char* palette, int contours, bool y_down, bool to_scale, int width, int height) {
    const Page page{title, x_label, y_label, width, height};
    *state =
        new HeatMap(path, {page, value_label, Palette(palette), ColourMap::Pixel::mean, y_down, to_scale},
                    {minimum, maximum}, contours);
}

void close_heat_map(HeatMap* state, bool stopped) { std::unique_ptr<HeatMap>(state)->finish(stopped); }

/// KERNEL plot_heat_map
/// > PlotHeatMap
/// @cpu
/// SETUP open_heat_map
/// FINISH close_heat_map
/// FLAGS -O1
/// LINK libpng
template <class T>
void plot_heat_map(const T* in, long H, long W, double x_start, double x_step, double y_start, double y_step,
                   HeatMap* state) {
    state->replace(in, H, W, {x_start, y_start}, {x_step, y_step});
}

}  // namespace components
