#pragma once

#include <cmath>

#include "window.hpp"

/// UDOP Sobel
/// Finds edges. `gradient` is magnitude, or x or y for the signed slope along the rows or down the columns.
/// A slope of 1 for each pixel gives 8. `edge` says what lies past the image: mirror, reflect, clamp or zero.
/// TYPE T = float|double
/// + T[H][W] in  halo(1)
/// - T[H][W] out
/// PARAM string gradient = magnitude
/// PARAM string edge = mirror
/// SPLIT H W
/// CATEGORY Images

namespace components {

enum class Gradient { magnitude, x, y };

inline Gradient gradient_of(const char* name) {
    return choose<Gradient>("gradient", name, {"magnitude", "x", "y"});
}

// `at(dy, dx)` gives the pixels round the point.
template <class T, class Neighbours>
UDOP_HOST_DEVICE T sobel_at(Gradient gradient, Neighbours at) {
    const T across = (at(-1, 1) - at(-1, -1)) + 2 * (at(0, 1) - at(0, -1)) + (at(1, 1) - at(1, -1));
    const T down = (at(1, -1) - at(-1, -1)) + 2 * (at(1, 0) - at(-1, 0)) + (at(1, 1) - at(-1, 1));
    if (gradient == Gradient::x) return across;
    return gradient == Gradient::y ? down : std::sqrt(across * across + down * down);
}

}  // namespace components
