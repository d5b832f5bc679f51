#pragma once

#include <type_traits>

#include "window.hpp"

/// UDOP Otsu
/// Finds the level that best divides an image into dark and bright pixels, by Otsu's method. Feed it to Threshold.
/// A real image is counted in `bins` bins over its range, and one of integers in a bin for each value.
/// TYPE T = uint8|uint16|float|double
/// + T[H][W] in
/// - double  out
/// PARAM int bins = 256
/// PURE
/// CATEGORY Images

namespace components {

// The most bins that an image of this type can need.
template <class T>
int most_otsu_bins(int bins) {
    if (bins < 2 || bins > 65536) throw std::runtime_error("bins must be from 2 to 65536");
    return std::is_integral_v<T> ? 1 << 8 * sizeof(T) : bins;
}

// The least and the greatest finite pixel. Without one, `low` is above `high`.
template <class T>
struct PixelRange {
    T low = highest<T>;
    T high = lowest<T>;
};

template <class T>
UDOP_HOST_DEVICE bool is_finite_pixel(T pixel) {
    constexpr T bottom = lowest<T>;
    constexpr T top = highest<T>;
    return std::is_integral_v<T> || (pixel > bottom && pixel < top);
}

template <class T>
UDOP_HOST_DEVICE void widen_range(T& low, T& high, T pixel) {
    const bool counts = is_finite_pixel(pixel);
    low = counts && pixel < low ? pixel : low;
    high = counts && pixel > high ? pixel : high;
}

// Equal bins over a range. The pixels that are not finite go to one more, after those.
template <class T>
struct OtsuBins {
    double low;
    double high;
    int count;
    double per_unit;

    UDOP_HOST_DEVICE OtsuBins(PixelRange<T> range, int bins)
        : low(range.low),
          high(range.high),
          count(std::is_integral_v<T> && high >= low ? static_cast<int>(high - low) + 1 : bins),
          per_unit(high > low ? count / (high - low) : 0) {}

    [[nodiscard]] UDOP_HOST_DEVICE int of(T pixel) const {
        if constexpr (std::is_integral_v<T>) {
            return pixel - static_cast<int>(low);
        } else {
            const double position = (pixel - low) * per_unit;
            const double last = count - 1;
            return static_cast<int>(is_finite_pixel(pixel) ? (position < last ? position : last) : last + 1);
        }
    }

    // The centre of the last dark bin. Of equally good ones, the first.
    template <class Count>
    [[nodiscard]] UDOP_HOST_DEVICE double level(const Count* counts) const {
        if (high <= low) return high == low ? high : 0;
        double pixels = 0;
        double moment = 0;
        for (int bin = 0; bin < count; bin++) {
            pixels += counts[bin];
            moment += static_cast<double>(counts[bin]) * bin;
        }
        double dark_pixels = 0;
        double dark_moment = 0;
        double best_variance = 0;
        int best = 0;
        for (int bin = 0; bin + 1 < count; bin++) {
            if (counts[bin] == 0) continue;
            dark_pixels += counts[bin];
            dark_moment += static_cast<double>(counts[bin]) * bin;
            const double gap = dark_moment / dark_pixels - (moment - dark_moment) / (pixels - dark_pixels);
            const double variance = dark_pixels * (pixels - dark_pixels) * (gap * gap);
            if (variance > best_variance) {
                best_variance = variance;
                best = bin;
            }
        }
        return std::is_integral_v<T> ? low + best : low + (best + 0.5) * ((high - low) / count);
    }
};

}  // namespace components
