#include <memory>

#include "../support/output_file.hpp"
#include "plot/colour_map.hpp"

/// UDOP PlotWaterfall
/// Draws a stream of vectors, such as spectra, as a PNG with axes. Each token is a column of colours.
/// The stream may have any length: where a pixel covers several values, it shows the greatest.
/// The colours cover `span` below the maximum, or with 0 all values.
/// Token k lies at x = `x_start` + k `x_step`, and its element i at y = `y_start` + i `y_step`.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[N] in
/// + double x_start = 0
/// + double x_step = 1
/// + double y_start = 0
/// + double y_step = 1
/// PARAM path path
/// PARAM string title = ""
/// PARAM string x_label = ""
/// PARAM string y_label = ""
/// PARAM string value_label = ""
/// PARAM double span = 0
/// PARAM string palette = "viridis"
/// PARAM int width = 1200
/// PARAM int height = 720
/// EFFECTS
/// CATEGORY Files

namespace components {

class Waterfall {
public:
    Waterfall(const char* path, ColourMap map, double span) : file_(path), map_(std::move(map)), span_(span) {
        map_.page.check();
        if (!std::isfinite(span) || span < 0)
            throw std::runtime_error("span must be positive, or 0 for all values");
    }

    // The first token sets the axes.
    template <class Number>
    void add(const Number* values, long count, Point start, Point step) {
        if (grid_.x.count == 0) {
            grid_.x = Samples::within(most_columns(), 0, start.x, step.x);
            grid_.y = Samples::within(2L * map_.page.height, count, start.y, step.y);
        }
        if (count != grid_.y.count)
            file_.fail("a token has " + std::to_string(count) + " elements, but the first had " +
                       std::to_string(grid_.y.count) + "; a Window node makes them equal");
        double* column = next_column();
        const long group = grid_.y.group;
        if (group == 1) {
            for (long i = 0; i < count; i++) column[i] = greater(column[i], values[i]);
        } else {
            for (long first = 0; first < count; first += group, column++)
                for (long i = first; i < first + group && i < count; i++)
                    *column = greater(*column, values[i]);
        }
    }

    void finish(bool stopped) {
        Range range;
        for (const double value : grid_.cells) range.include(value);
        range = span_ > 0 && !range.empty() ? Range{range.high - span_, range.high}
                                            : map_.palette.fitted_to(range);
        file_.write(map_.draw(grid_, Axis::around(range, 0)).finish());
        file_.commit(stopped);
    }

private:
    // A NaN loses, as in fmax, but this vectorises.
    static double greater(double kept, double value) {
        return value > kept || std::isnan(kept) ? value : kept;
    }

    // After a halving there is still a column for each pixel.
    [[nodiscard]] long most_columns() const { return 2L * map_.page.width; }

    double* next_column() {
        const long rows = grid_.y.cells();
        if (grid_.x.count == most_columns() * grid_.x.group) {
            for (long column = 0; column < most_columns() / 2; column++)
                for (long row = 0; row < rows; row++)
                    grid_.cells[column * rows + row] =
                        greater(grid_.at(2 * column, row), grid_.at(2 * column + 1, row));
            grid_.cells.resize(most_columns() / 2 * rows);
            grid_.x.group *= 2;
        }
        grid_.x.count++;
        grid_.cells.resize(grid_.x.cells() * rows, NAN);
        return grid_.cells.data() + grid_.cells.size() - rows;
    }

    OutputFile file_;
    ColourMap map_;
    double span_;
    CellGrid grid_;
};

void open_waterfall(Waterfall** state, const char* path, const char* title, const char* x_label,
                    const char* y_label, const char* value_label, double span, const char* palette, int width,
                    int height) {
    const Page page{title, x_label, y_label, width, height};
    *state = new Waterfall(path, {page, value_label, Palette(palette), ColourMap::Pixel::maximum}, span);
}

void close_waterfall(Waterfall* state, bool stopped) { std::unique_ptr<Waterfall>(state)->finish(stopped); }

/// KERNEL plot_waterfall
/// > PlotWaterfall
/// @cpu
/// SETUP open_waterfall
/// FINISH close_waterfall
/// LINK libpng
template <class T>
void plot_waterfall(const T* in, long N, double x_start, double x_step, double y_start, double y_step,
                    Waterfall* state) {
    state->add(in, N, {x_start, y_start}, {x_step, y_step});
}

}  // namespace components
