// An RGB picture, with smooth lines and text. Coordinates are pixels from the top left corner.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "../png_file.hpp"
#include "font.hpp"

namespace components {

struct Colour {
    std::uint8_t red, green, blue;
};

constexpr Colour colour_of(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
            static_cast<std::uint8_t>(hex)};
}

inline Colour mixed(Colour from, Colour to, double part) {
    const auto mix = [part](int a, int b) {
        return static_cast<std::uint8_t>(std::lrint(a + (b - a) * part));
    };
    return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

constexpr Colour paper = colour_of(0xFFFFFF);
constexpr Colour ink = colour_of(0x222222);

// Half-open.
struct Rectangle {
    int left, top, right, bottom;

    [[nodiscard]] int width() const { return right - left; }
    [[nodiscard]] int height() const { return bottom - top; }
};

inline double clamped(double value, double low, double high) {
    return std::fmin(std::fmax(value, low), high);
}

struct TextStyle {
    double size;             // The height of a capital.
    double anchor = 0.5;     // The part of the text's length that lies before its position.
    bool upright = false;    // It reads from the bottom up.
    double room = HUGE_VAL;  // A longer text shrinks to this length.
};

class Canvas {
public:
    Canvas(int width, int height)
        : whole_{0, 0, width, height},
          pixels_(static_cast<std::size_t>(width) * height, paper),
          coverage_(pixels_.size()) {}

    [[nodiscard]] const Rectangle& whole() const { return whole_; }

    void fill(const Rectangle& area, Colour colour) {
        for (int y = area.top; y < area.bottom; y++)
            for (int x = area.left; x < area.right; x++) set(x, y, colour);
    }

    void set(int x, int y, Colour colour) {
        if (x >= 0 && x < whole_.right && y >= 0 && y < whole_.bottom) pixels_[index(x, y)] = colour;
    }

    // With a round pen, inside `clip`. A pixel is painted once, however many of the paths cross it.
    void stroke(const std::vector<Path>& paths, double width, Colour colour, const Rectangle& clip,
                double opacity = 1) {
        for (const Path& path : paths)
            for (std::size_t i = 0; i < path.size(); i++)
                cover(path[i > 0 ? i - 1 : 0], path[i], width, clip);
        for (const std::size_t pixel : covered_) {
            pixels_[pixel] = mixed(pixels_[pixel], colour, opacity * coverage_[pixel]);
            coverage_[pixel] = 0;
        }
        covered_.clear();
    }

    static double length_of(std::string_view text, double size) {
        return Lettering(text).width() * size / capital_height;
    }

    // `at` is level with the middle of a capital.
    void write(std::string_view text, Point at, const TextStyle& style) {
        const Lettering lettering(text);
        const double scale = std::fmin(style.size / capital_height, style.room / lettering.width());
        std::vector<Path> paths = lettering.strokes();
        for (Path& path : paths)
            for (Point& point : path) {
                const double along = (point.x - style.anchor * lettering.width()) * scale;
                const double up = (point.y - capital_height / 2) * scale;
                point = style.upright ? Point{at.x - up, at.y - along} : Point{at.x + along, at.y - up};
            }
        stroke(paths, 1.55 * scale, ink, whole_);
    }

    [[nodiscard]] std::string png() const {
        static_assert(sizeof(Colour) == 3);
        return encode_png(reinterpret_cast<const std::uint8_t*>(pixels_.data()), whole_.bottom, whole_.right,
                          3);
    }

private:
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * whole_.right + x;
    }

    // In each row, it visits only the pixels near the part of the segment that passes that row.
    void cover(Point a, Point b, double width, const Rectangle& clip) {
        const double reach = width / 2 + 0.5;
        const Point step{b.x - a.x, b.y - a.y};
        const double squared = step.x * step.x + step.y * step.y;
        const int top = clamped(std::fmin(a.y, b.y) - reach, clip.top, clip.bottom);
        const int bottom = clamped(std::fmax(a.y, b.y) + reach + 1, clip.top, clip.bottom);
        for (int y = top; y < bottom; y++) {
            const double down = y + 0.5 - a.y;
            const double from = a.x + step.x * (step.y == 0 ? 0 : clamped((down - reach) / step.y, 0, 1));
            const double to = a.x + step.x * (step.y == 0 ? 1 : clamped((down + reach) / step.y, 0, 1));
            const int left = clamped(std::fmin(from, to) - reach, clip.left, clip.right);
            const int right = clamped(std::fmax(from, to) + reach + 1, clip.left, clip.right);
            for (int x = left; x < right; x++) {
                const double across = x + 0.5 - a.x;
                const double t =
                    squared == 0 ? 0 : clamped((across * step.x + down * step.y) / squared, 0, 1);
                const Point off{across - t * step.x, down - t * step.y};
                const float part = std::fmin(reach - std::sqrt(off.x * off.x + off.y * off.y), 1);
                float& coverage = coverage_[index(x, y)];
                if (part <= coverage) continue;
                if (coverage == 0) covered_.push_back(index(x, y));
                coverage = part;
            }
        }
    }

    Rectangle whole_;
    std::vector<Colour> pixels_;
    std::vector<float> coverage_;  // Zero between strokes.
    std::vector<std::size_t> covered_;
};

}  // namespace components
