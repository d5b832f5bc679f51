#include <memory>

#include "../support/output_file.hpp"
#include "plot/figure.hpp"

/// UDOP PlotLines
/// Draws a line for each column of a table, as a PNG with axes. A vector is one column, and a scalar one row.
/// Each token adds its rows, to any length; without `append`, only the last token is drawn.
/// Row k lies at x = `x_start` + k `x_step`, or with `x_column` at the value in its first column.
/// `legend` names the lines, as in "u, v". The y axis runs from `minimum` to `maximum`, or fits the data if those are equal.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// + double x_start = 0
/// + double x_step = 1
/// PARAM path path
/// PARAM string title = ""
/// PARAM string x_label = ""
/// PARAM string y_label = ""
/// PARAM string legend = ""
/// PARAM bool x_column = false
/// PARAM bool append = true
/// PARAM bool log_x = false
/// PARAM bool log_y = false
/// PARAM double minimum = 0
/// PARAM double maximum = 0
/// PARAM int width = 1200
/// PARAM int height = 720
/// EFFECTS
/// CATEGORY Files

namespace components {

// A line of any length in bounded memory. Of each run of points it keeps the lowest and the highest, so no peak
// is lost. Runs start as single points, and double in length whenever there are too many.
class Line {
public:
    // A point that is not finite breaks the line.
    void add(Point point) {
        if (room_ == 0) open_run();
        room_--;
        if (std::isfinite(point.x) && std::isfinite(point.y)) runs_.back().include(point);
    }

    // The unbroken pieces, in pixels.
    [[nodiscard]] std::vector<Path> pieces(const Figure& figure) const {
        std::vector<Path> pieces;
        bool broken = true;
        for (const Run& run : runs_) {
            if (!run.empty()) {
                if (broken) pieces.emplace_back();
                pieces.back().push_back(figure.pixel_of(run.first()));
                if (run.low.y < run.high.y) pieces.back().push_back(figure.pixel_of(run.second()));
            }
            broken = run.empty();
        }
        return pieces;
    }

    void widen(Range& x, Range& y) const {
        for (const Run& run : runs_)
            for (const Point& point : {run.low, run.high}) {
                x.include(point.x);
                y.include(point.y);
            }
    }

private:
    static constexpr std::size_t most_runs = 16384;

    struct Run {
        Point low{NAN, HUGE_VAL};
        Point high{NAN, -HUGE_VAL};
        bool falls = false;

        [[nodiscard]] bool empty() const { return low.y > high.y; }
        [[nodiscard]] Point first() const { return falls ? high : low; }
        [[nodiscard]] Point second() const { return falls ? low : high; }

        void include(Point point) {
            if (point.y < low.y) {
                low = point;
                falls = true;
            }
            if (point.y > high.y) {
                high = point;
                falls = false;
            }
        }
    };

    void open_run() {
        if (runs_.size() == most_runs) {
            for (std::size_t i = 0; i < most_runs / 2; i++) {
                const Run later = runs_[2 * i + 1];
                runs_[i] = runs_[2 * i];
                if (later.empty()) continue;
                runs_[i].include(later.first());
                runs_[i].include(later.second());
            }
            runs_.resize(most_runs / 2);
            run_length_ *= 2;
        }
        runs_.emplace_back();
        room_ = run_length_;
    }

    std::vector<Run> runs_;
    long run_length_ = 1;
    long room_ = 0;  // In the last run.
};

class LinePlot {
public:
    struct Options {
        Page page;
        std::vector<std::string> legend;
        bool x_column, append, log_x, log_y;
        Range limits;
    };

    LinePlot(const char* path, Options options) : file_(path), options_(std::move(options)) {
        options_.page.check();
        check_limits(options_.limits.low, options_.limits.high);
        if (has_limits() && options_.log_y && options_.limits.low <= 0)
            throw std::runtime_error("with log_y, minimum must be above 0");
    }

    template <class Number>
    void add(const Number* values, long rows, long columns, double x_start, double x_step) {
        if (!options_.append) {
            lines_.clear();
            rows_ = 0;
        }
        if (rows == 0) return;
        const long first = options_.x_column ? 1 : 0;
        expect_lines(columns - first);
        for (long row = 0; row < rows; row++, rows_++, values += columns) {
            const double x = scaled(options_.x_column ? values[0] : x_start + rows_ * x_step, options_.log_x);
            for (long column = first; column < columns; column++)
                lines_[column - first].add({x, scaled(values[column], options_.log_y)});
        }
    }

    void finish(bool stopped) {
        Range x, y;
        for (const Line& line : lines_) line.widen(x, y);
        const bool log_y = options_.log_y;
        const Axis y_axis = has_limits() ? Axis(scaled(options_.limits.low, log_y),
                                                scaled(options_.limits.high, log_y), log_y)
                                         : Axis::around(y, 0.04, log_y);
        Figure figure(options_.page, Axis::around(x, 0.015, options_.log_x), y_axis, legend_width());
        figure.draw_grid();
        if (x.empty()) figure.say_empty();
        for (std::size_t i = 0; i < lines_.size(); i++)
            draw(figure, lines_[i].pieces(figure), i, figure.frame());
        draw_legend(figure);
        file_.write(figure.finish());
        file_.commit(stopped);
    }

private:
    static constexpr long most_lines = 256;

    static double scaled(double value, bool logarithmic) { return logarithmic ? std::log10(value) : value; }

    [[nodiscard]] bool has_limits() const { return options_.limits.low < options_.limits.high; }

    void expect_lines(long count) {
        if (count == std::ssize(lines_) && count > 0) return;
        const std::string has = "a token has " + std::to_string(count < 0 ? 0 : count) + " columns to draw";
        if (!lines_.empty()) file_.fail(has + ", but the earlier ones have " + std::to_string(lines_.size()));
        if (count < 1) file_.fail(has + (options_.x_column ? ", since x_column takes the first" : ""));
        if (count > most_lines)
            file_.fail(has + ", and the most is " + std::to_string(most_lines) +
                       "; transpose it if its rows are the lines, or use PlotHeatMap");
        if (!options_.legend.empty() && count != std::ssize(options_.legend))
            file_.fail(has + ", but `legend` names " + std::to_string(options_.legend.size()));
        lines_.resize(count);
    }

    // A point without neighbours is a dot.
    void draw(Figure& figure, const std::vector<Path>& pieces, std::size_t line,
              const Rectangle& clip) const {
        // Mostly Okabe and Ito's, which colour-blind readers can tell apart.
        constexpr std::uint32_t colours[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                             0xE69F00, 0x56B4E9, 0x444444, 0x7B4FB5};
        const Colour colour = colour_of(colours[line % std::size(colours)]);
        std::vector<Path> dots;
        for (const Path& piece : pieces)
            if (piece.size() == 1) dots.push_back(piece);
        figure.canvas().stroke(pieces, std::fmax(options_.page.em() / 6.5, 1.6), colour, clip);
        figure.canvas().stroke(dots, options_.page.em() / 1.6, colour, clip);
    }

    // The legend stands beside the frame, where it hides nothing.
    [[nodiscard]] double legend_width() const {
        const double em = options_.page.em();
        double width = 0;
        for (const std::string& name : options_.legend)
            width = std::fmax(width, Canvas::length_of(name, em) + 5.2 * em);
        return width;
    }

    void draw_legend(Figure& figure) const {
        const double em = options_.page.em();
        const Rectangle& frame = figure.frame();
        const double pitch = std::fmin(2 * em, frame.height() / (options_.legend.size() + 1.0));
        const double left = frame.right + 4 * em;
        for (std::size_t i = 0; i < options_.legend.size(); i++) {
            const double y = frame.top + (i + 0.5) * pitch;
            draw(figure, {{{left - 2.8 * em, y}, {left - 0.8 * em, y}}}, i, figure.canvas().whole());
            figure.canvas().write(options_.legend[i], {left, y},
                                  {.size = pitch / 2, .anchor = 0, .room = options_.page.width - left - em});
        }
    }

    OutputFile file_;
    Options options_;
    std::vector<Line> lines_;
    long rows_ = 0;
};

void open_line_plot(LinePlot** state, const char* path, const char* title, const char* x_label,
                    const char* y_label, const char* legend, bool x_column, bool append, bool log_x,
                    bool log_y, double minimum, double maximum, int width, int height) {
    const Page page{title, x_label, y_label, width, height};
    *state =
        new LinePlot(path, {page, list_items(legend), x_column, append, log_x, log_y, {minimum, maximum}});
}

void close_line_plot(LinePlot* state, bool stopped) { std::unique_ptr<LinePlot>(state)->finish(stopped); }

/// KERNEL plot_lines
/// > PlotLines
/// @cpu
/// SETUP open_line_plot
/// FINISH close_line_plot
/// FLAGS -O1
/// LINK libpng
template <class T>
void plot_lines(const T* in, const long* shape, int shape_rank, double x_start, double x_step,
                LinePlot* state) {
    const long rows = shape_rank == 0 ? 1 : shape[0];
    state->add(in, rows, points_of(shape, shape_rank, 1), x_start, x_step);
}

}  // namespace components
