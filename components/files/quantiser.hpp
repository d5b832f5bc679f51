#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>

namespace components {

// Turns samples from -1 to 1 into signed integers, and counts those that do not fit.
class Quantiser {
public:
    // The integer n stands for (n + offset) / 2^(bits - 1).
    explicit Quantiser(int bits, double offset = 0) : full_scale_(std::ldexp(1, bits - 1)), offset_(offset) {}

    std::int32_t operator()(double sample) {
        const double nearest = std::rint(sample * full_scale_ - offset_);
        misfits_ += !(std::fabs(sample) <= 1);
        if (std::isnan(nearest)) return 0;
        const double highest = full_scale_ - 1;
        return static_cast<std::int32_t>(nearest < -full_scale_ ? -full_scale_
                                         : nearest > highest    ? highest
                                                                : nearest);
    }

    void warn_of_clipping(const char* path) const {
        if (misfits_ == 0) return;
        std::fprintf(stderr,
                     "warning: %s: %ld values were not between -1 and 1, and are clipped; "
                     "scale the signal down, or write floats\n",
                     path, misfits_);
    }

private:
    double full_scale_;
    double offset_;
    long misfits_ = 0;
};

}  // namespace components
