#pragma once

#include <cmath>
#include <vector>

#include "window.hpp"

/// UDOP Gaussian
/// Blurs an image with a Gaussian whose standard deviation is `sigma` pixels, cut off at `truncate` of those.
/// `edge` says what lies past the image: mirror, reflect, clamp or zero.
/// TYPE T = float|double
/// + T[H][W] in  halo(floor(truncate*sigma + 0.5))
/// - T[H][W] out
/// PARAM double sigma = 1
/// PARAM double truncate = 4
/// PARAM string edge = mirror
/// SPLIT H W
/// FLOPS H*W*(6*floor(truncate*sigma + 0.5) + 2)
/// CATEGORY Images

namespace components {

// The weights at distances from 0 to the radius.
template <class T>
std::vector<T> gaussian_weights(double sigma, double truncate) {
    if (!(sigma >= 0 && truncate >= 0)) throw std::runtime_error("sigma and truncate may not be negative");
    const auto radius = static_cast<long>(std::floor(truncate * sigma + 0.5));
    const auto bell = [&](long distance) { return std::exp(-0.5 * distance * distance / (sigma * sigma)); };
    double total = 1;
    for (long distance = 1; distance <= radius; distance++) total += 2 * bell(distance);
    std::vector<T> weights(radius + 1, static_cast<T>(1 / total));
    for (long distance = 1; distance <= radius; distance++) weights[distance] = bell(distance) / total;
    return weights;
}

}  // namespace components
