#pragma once

#include <stdexcept>
#include <string>

#include "../support/point_formula.hpp"

namespace components {

/// UDOP Histogram
/// Counts the elements in equal bins from low to high. A bin includes its lower edge, and the last also high.
/// NaNs and values outside are not counted. For the data's own range, feed low and high from Min and Max.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// + double low = 0
/// + double high = 1
/// - int64[bins] out reduce(sum)
/// PARAM int bins = 256
/// SPLIT shape
/// CATEGORY Arrays
class Bins {
public:
    static constexpr int outside = -1;

    // An empty range, as of a constant array, is widened to 1.
    Bins(int count, double low, double high)
        : count_(count), low_(low == high ? low - 0.5 : low), high_(low == high ? high + 0.5 : high) {
        if (count < 1) throw std::invalid_argument("bins must be at least 1");
        if (!(width_ > 0 && std::isfinite(width_) && std::isfinite(density_)))
            throw std::invalid_argument("cannot make bins from low = " + std::to_string(low) + " to high = " +
                                        std::to_string(high) + "; both must be finite, and low the lesser");
    }

    [[nodiscard]] UDOP_HOST_DEVICE int count() const { return count_; }

    [[nodiscard]] UDOP_HOST_DEVICE int of(double value) const {
        const double clamped = value >= low_ ? lesser(value, high_) : low_;
        // Rounding can put the estimate one bin off, so the edges decide.
        int bin = static_cast<int>(lesser((clamped - low_) * density_, count_ - 1.0));
        bin -= static_cast<int>(clamped < edge(bin));
        bin += static_cast<int>(clamped >= edge(bin + 1));
        return clamped == value ? lesser(bin, count_ - 1) : outside;
    }

private:
    [[nodiscard]] UDOP_HOST_DEVICE double edge(int bin) const { return low_ + bin * width_; }

    int count_;
    double low_, high_;
    double width_ = (high_ - low_) / count_;
    double density_ = count_ / (high_ - low_);
};

}  // namespace components
