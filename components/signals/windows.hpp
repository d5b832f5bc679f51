// Window functions, under SciPy's names.
#pragma once

#include <cmath>

#include "../support/choice.hpp"
#include "../support/require.hpp"

namespace components {

class WindowFunction {
public:
    // Only the Kaiser window uses `beta`.
    WindowFunction(const char* name, double beta)
        : kind_(
              choose<Kind>("window", name,
                           {"hann", "hamming", "blackman", "blackmanharris", "flattop", "boxcar", "kaiser"})),
          beta_(beta) {
        require(kind_ != kaiser || (beta >= 0 && beta <= 700), "beta is %g, but must be from 0 to 700", beta);
    }

    // A periodic window is a symmetric one of one more point, without its last.
    [[nodiscard]] double at(long i, long length, bool periodic) const {
        if (length == 1) return 1;
        const long span = periodic ? length : length - 1;
        const double x = static_cast<double>(2 * i - span) / span;  // From -1 to 1.
        if (kind_ == kaiser) return bessel_i0(beta_ * std::sqrt(1 - x * x)) / bessel_i0(beta_);
        const double* terms = cosine_terms[kind_];
        double sum = 0;
        for (int k = 0; k < most_terms && terms[k] != 0; k++) sum += terms[k] * std::cos(M_PI * k * x);
        return sum;
    }

private:
    enum Kind { hann, hamming, blackman, blackmanharris, flattop, boxcar, kaiser };

    static constexpr int most_terms = 5;
    static constexpr double cosine_terms[kaiser][most_terms] = {
        {0.5, 0.5},
        {0.54, 0.46},
        {0.42, 0.5, 0.08},
        {0.35875, 0.48829, 0.14128, 0.01168},
        {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368},
        {1},
    };

    static double bessel_i0(double x) {
        double sum = 1;
        double term = 1;
        for (int k = 1; term > 1e-17 * sum; k++) {
            term *= x * x / (4.0 * k * k);
            sum += term;
        }
        return sum;
    }

    Kind kind_;
    double beta_;
};

}  // namespace components
