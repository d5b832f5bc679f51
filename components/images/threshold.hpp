#pragma once

#include <cstdint>

/// UDOP Threshold
/// Makes a mask that is 1 where the image is above `level`, and 0 elsewhere. With `dark`, it is 1 below `level`
/// and at it. Set `level`, or feed it from Otsu.
/// TYPE T = uint8|uint16|int32|float|double
/// + T[H][W]     in
/// + double      level = 0
/// - uint8[H][W] out
/// PARAM bool dark = false
/// SPLIT H W
/// CATEGORY Images

namespace components {

// A NaN is on neither side.
UDOP_HOST_DEVICE inline std::uint8_t mask_of(double pixel, double level, bool dark) {
    return (dark ? pixel <= level : pixel > level) ? 1 : 0;
}

}  // namespace components
