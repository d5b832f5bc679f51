#pragma once

#include <cstdint>
#include <stdexcept>

/// UDOP Label
/// Numbers the connected objects of a mask from 1, in reading order, and leaves its zeros at 0. `objects` is how
/// many there are. With a `connectivity` of 8, pixels that meet at a corner are connected; with 4 they are not.
/// TYPE T = uint8|uint16|int32|float|double
/// + T[H][W]     in
/// - int32[H][W] out
/// - int32       objects
/// PARAM int connectivity = 8
/// PURE
/// CATEGORY Images

namespace components {

inline bool connects_corners(int connectivity) {
    if (connectivity != 4 && connectivity != 8) throw std::runtime_error("connectivity must be 4 or 8");
    return connectivity == 8;
}

inline void check_labelled_size(long height, long width) {
    if (height * width > INT32_MAX)
        throw std::runtime_error("an image to label must have fewer than 2^31 pixels; crop it first");
}

}  // namespace components
