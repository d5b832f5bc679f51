// What all plots share: a title, and a frame with two labelled axes.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "axis.hpp"
#include "canvas.hpp"

namespace components {

struct Page {
    std::string title, x_label, y_label;
    int width, height;

    void check() const {
        if (width < 240 || height < 160 || width > 8000 || height > 8000)
            throw std::runtime_error("a plot cannot be " + std::to_string(width) + " by " +
                                     std::to_string(height) +
                                     " pixels; give a width of 240 to 8000 and a height of 160 to 8000");
    }

    // The height of a capital, by which all else is measured.
    [[nodiscard]] double em() const { return std::fmax(std::sqrt(width * std::fmin(height, width)) / 68, 8); }

    // The length of the longest text.
    [[nodiscard]] double length_of(const std::vector<Tick>& ticks) const {
        double length = 0;
        for (const Tick& tick : ticks) length = std::fmax(length, Canvas::length_of(tick.text, em()));
        return length;
    }

    [[nodiscard]] std::vector<Tick> upright_ticks(const Axis& axis, double pixels) const {
        return axis.ticks(pixels / (4.5 * em()));
    }
};

inline void check_limits(double minimum, double maximum) {
    if (!std::isfinite(minimum) || !std::isfinite(maximum) || minimum > maximum)
        throw std::runtime_error("minimum must be below maximum, or equal to it to fit the data");
}

class Figure {
public:
    // `side` pixels stay free at the frame's right. With `to_scale`, a unit is as long on x as on y.
    Figure(const Page& page, const Axis& x, const Axis& y, double side, bool to_scale = false)
        : page_(page), em_(page.em()), x_(x), y_(y), canvas_(page.width, page.height) {
        frame_.top = (page.title.empty() ? 1.8 : 4) * em_;
        frame_.bottom = page.height - (page.x_label.empty() ? 3.2 : 5.4) * em_;
        y_ticks_ = page.upright_ticks(y, frame_.height());
        const double left = page.length_of(y_ticks_) + (page.y_label.empty() ? 2.2 : 4.6) * em_;
        const double overhang = page.length_of(x.ticks(page.width / (7 * em_))) / 2 + em_;
        frame_.left = std::fmin(std::fmax(left, overhang), 0.4 * page.width);
        frame_.right = page.width - std::fmin(std::fmax(side, overhang), 0.45 * page.width);
        if (to_scale) shrink_to(x.length() / y.length());
        for (double most = frame_.width() / (5.5 * em_);; most *= 0.8) {
            x_ticks_ = x.ticks(most);
            if (most < 2 || (page.length_of(x_ticks_) + 2 * em_) * x_ticks_.size() < frame_.width()) break;
        }
    }

    [[nodiscard]] Canvas& canvas() { return canvas_; }
    [[nodiscard]] const Rectangle& frame() const { return frame_; }
    [[nodiscard]] int rule() const { return std::fmax(std::round(em_ / 12), 1); }

    // A point far outside the frame is brought nearer, so that arithmetic on it stays exact enough.
    [[nodiscard]] Point pixel_of(Point point) const {
        constexpr double far = 1e6;
        return {frame_.left + clamped(x_.part(point.x), -far, far) * frame_.width(),
                frame_.bottom - clamped(y_.part(point.y), -far, far) * frame_.height()};
    }

    void draw_grid() {
        constexpr Colour faint = colour_of(0xE6E6E6);
        for (const Tick& tick : x_ticks_)
            canvas_.fill({column_of(tick), frame_.top, column_of(tick) + rule(), frame_.bottom}, faint);
        for (const Tick& tick : y_ticks_)
            canvas_.fill({frame_.left, row_of(tick, frame_), frame_.right, row_of(tick, frame_) + rule()},
                         faint);
    }

    void say_empty() { canvas_.write("no data", {middle_x(), middle_y()}, {.size = 1.2 * em_}); }

    // An outline round `box`, with ticks and a label to its left (`side` = -1) or its right (1).
    void draw_scale(const Rectangle& box, const std::vector<Tick>& ticks, const std::string& label,
                    int side) {
        const Rectangle outer{box.left - rule(), box.top - rule(), box.right + rule(), box.bottom + rule()};
        canvas_.fill({outer.left, outer.top, outer.right, box.top}, ink);
        canvas_.fill({outer.left, box.bottom, outer.right, outer.bottom}, ink);
        canvas_.fill({outer.left, box.top, box.left, box.bottom}, ink);
        canvas_.fill({box.right, box.top, outer.right, box.bottom}, ink);
        const int edge = side < 0 ? box.left : box.right;
        const int start = side < 0 ? edge - tick_length() : edge;
        for (const Tick& tick : ticks) {
            const int row = row_of(tick, box);
            canvas_.fill({start, row, start + tick_length(), row + rule()}, ink);
            canvas_.write(tick.text, {edge + side * em_, row + rule() / 2.0},
                          {.size = em_, .anchor = side < 0 ? 1.0 : 0.0});
        }
        canvas_.write(label, {edge + side * (page_.length_of(ticks) + 2.8 * em_), middle_y()},
                      {.size = 1.1 * em_, .upright = true, .room = 2 * (page_.height - middle_y() - em_)});
    }

    // Draws the frame and the texts over what is there, and gives the file's bytes.
    std::string finish() {
        draw_scale(frame_, y_ticks_, page_.y_label, -1);
        for (const Tick& tick : x_ticks_) {
            const int column = column_of(tick);
            canvas_.fill({column, frame_.bottom, column + rule(), frame_.bottom + tick_length()}, ink);
            canvas_.write(tick.text, {column + rule() / 2.0, frame_.bottom + 1.6 * em_}, {.size = em_});
        }
        const double room = 2 * (std::fmin(middle_x(), page_.width - middle_x()) - em_);
        canvas_.write(page_.x_label, {middle_x(), frame_.bottom + 3.7 * em_},
                      {.size = 1.1 * em_, .room = room});
        canvas_.write(page_.title, {middle_x(), frame_.top - 2 * em_}, {.size = 1.3 * em_, .room = room});
        return canvas_.png();
    }

private:
    [[nodiscard]] double middle_x() const { return (frame_.left + frame_.right) / 2.0; }
    [[nodiscard]] double middle_y() const { return (frame_.top + frame_.bottom) / 2.0; }
    [[nodiscard]] int tick_length() const { return em_ / 2; }

    // A tick at either end lies on the outline.
    [[nodiscard]] int column_of(const Tick& tick) const {
        return std::lround(frame_.left - rule() + tick.at * (frame_.width() + rule()));
    }
    [[nodiscard]] int row_of(const Tick& tick, const Rectangle& box) const {
        return std::lround(box.bottom - tick.at * (box.height() + rule()));
    }

    // Only the spare width goes, or the spare height, and the frame stays in the middle.
    void shrink_to(double aspect) {
        const int width = clamped(frame_.height() * aspect, 2, frame_.width());
        const int height = clamped(frame_.width() / aspect, 2, frame_.height());
        frame_.left += (frame_.width() - width) / 2;
        frame_.top += (frame_.height() - height) / 2;
        frame_.right = frame_.left + width;
        frame_.bottom = frame_.top + height;
        y_ticks_ = page_.upright_ticks(y_, height);
    }

    Page page_;
    double em_;
    Axis x_, y_;
    Canvas canvas_;
    Rectangle frame_{};
    std::vector<Tick> x_ticks_, y_ticks_;
};

}  // namespace components
