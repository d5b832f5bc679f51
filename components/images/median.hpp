#pragma once

#include "window.hpp"

/// UDOP Median
/// Removes specks and keeps edges: each pixel becomes the median of the square that reaches `radius` pixels from it.
/// `edge` says what lies past the image: mirror, reflect, clamp or zero.
/// TYPE T = uint8|uint16|int32|float|double
/// + T[H][W] in  halo(radius)
/// - T[H][W] out
/// PARAM int radius = 1
/// PARAM string edge = mirror
/// SPLIT H W
/// CATEGORY Images

namespace components {

inline void check_median_radius(long radius) {
    constexpr long widest = 100;
    if (radius > widest) throw std::runtime_error("radius may be at most " + std::to_string(widest));
}

// A NaN counts as infinity, so that all pixels have an order.
template <class T>
UDOP_HOST_DEVICE T ordered(T pixel) {
    constexpr T top = highest<T>;
    return pixel < top ? pixel : top;
}

}  // namespace components
