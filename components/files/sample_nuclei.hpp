// Made-up micrographs, so that a graph can be tried without data.
#pragma once

#include <algorithm>
#include <numbers>

#include "../support/random.hpp"
#include "raster.hpp"

namespace components {

// Bright ellipses on a noisy ground, at most one in each square of a grid. Each `number` gives another image.
inline void draw_sample_nuclei(long number, Raster& raster) {
    constexpr long side = 40;
    raster.height = side * (6 + number % 3);
    raster.width = side * (10 - number % 3);
    raster.channels = 1;
    raster.type = SampleType::uint8;
    raster.colours = Raster::Colours::grey;
    std::uint8_t* pixels = raster.allocate();

    const RandomSequence shapes(1, number);
    const RandomSequence noise(2, number);
    long drawn = 0;
    const auto between = [&](double low, double high) {
        return low + (high - low) * shapes.uniform(drawn++);
    };
    for (long top = 0; top < raster.height; top += side) {
        for (long left = 0; left < raster.width; left += side) {
            const double brightness = between(0, 1) < 0.7 ? between(110, 200) : 0;
            const double length = between(7, 12);
            const double breadth = length * between(0.6, 1);
            const double angle = between(0, std::numbers::pi);
            const double centre_y = top + between(length + 3, side - length - 3);
            const double centre_x = left + between(length + 3, side - length - 3);
            for (long y = top; y < top + side; y++) {
                for (long x = left; x < left + side; x++) {
                    const double along = (x - centre_x) * std::cos(angle) + (y - centre_y) * std::sin(angle);
                    const double across = (y - centre_y) * std::cos(angle) - (x - centre_x) * std::sin(angle);
                    const double distance = std::hypot(along / length, across / breadth);
                    const double light = 25 + brightness * std::clamp(3.5 - 3 * distance, 0.0, 1.0);
                    const long pixel = y * raster.width + x;
                    pixels[pixel] =
                        std::clamp(light + 1.5 * std::sqrt(light) * noise.normal(pixel), 0.0, 255.0);
                }
            }
        }
    }
}

}  // namespace components
