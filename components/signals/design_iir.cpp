// An analogue Butterworth filter is factored into sections, and each goes through the bilinear transform.
#include <cmath>
#include <complex>

#include "../support/extent.hpp"
#include "band.hpp"

namespace components {

/// UDOP DesignIir
/// The sections of a Butterworth filter for Iir, with the response that scipy.signal.butter gives.
/// The band is lowpass, highpass, bandpass or bandstop; the last two reach from cutoff to upper_cutoff.
/// Join it to Iir by a constant edge.
/// + double rate = 1
/// + double cutoff = 0
/// + double upper_cutoff = 0
/// - double[S][6] out
/// PARAM int order = 4
/// PARAM string band = lowpass
/// PURE
/// CATEGORY Signals

// square s² + linear s + constant.
struct Quadratic {
    double square, linear, constant;

    static Quadratic with_roots_at(std::complex<double> root) {
        return {1, -2 * root.real(), std::norm(root)};
    }

    // The coefficients of 1, 1/z and 1/z², for s = (z - 1) / (z + 1).
    void to_digital(double* coefficients, double divisor) const {
        coefficients[0] = (square + linear + constant) / divisor;
        coefficients[1] = 2 * (constant - square) / divisor;
        coefficients[2] = (square - linear + constant) / divisor;
    }
};

inline double* write_section(double* out, const Quadratic& numerator, const Quadratic& denominator) {
    const double leading = denominator.square + denominator.linear + denominator.constant;
    numerator.to_digital(out, leading);
    denominator.to_digital(out + 3, leading);
    return out + 6;
}

// One of each conjugate pair of the prototype's poles, the most damped first.
inline std::complex<double> butterworth_pole(int pair, int order) {
    return -std::polar(1.0, M_PI * (2 * pair + 1 + order % 2) / (2 * order));
}

inline void design_one_edge(double edge, bool is_high, int order, double* out) {
    // A factor s + 1 above and below makes a first-order section quadratic, and its 1/z² terms vanish.
    if (order % 2 == 1)
        out =
            write_section(out, is_high ? Quadratic{1, 1, 0} : Quadratic{0, edge, edge}, {1, edge + 1, edge});
    const Quadratic numerator = is_high ? Quadratic{1, 0, 0} : Quadratic{0, 0, edge * edge};
    for (int pair = 0; pair < order / 2; pair++)
        out = write_section(out, numerator, Quadratic::with_roots_at(edge * butterworth_pole(pair, order)));
}

// Each pole p of the prototype becomes the two roots of s² - p width s + centre².
inline void design_two_edges(double lower, double upper, bool is_stopped, int order, double* out) {
    const double width = upper - lower;
    const double centre_squared = lower * upper;
    const Quadratic numerator = is_stopped ? Quadratic{1, 0, centre_squared} : Quadratic{0, width, 0};
    if (order % 2 == 1) out = write_section(out, numerator, {1, width, centre_squared});
    for (int pair = 0; pair < order / 2; pair++) {
        const std::complex<double> mean = butterworth_pole(pair, order) * (width / 2);
        const std::complex<double> spread = std::sqrt(mean * mean - centre_squared);
        out = write_section(out, numerator, Quadratic::with_roots_at(mean + spread));
        out = write_section(out, numerator, Quadratic::with_roots_at(mean - spread));
    }
}

void count_sections(double rate, double cutoff, double upper_cutoff, int order, const char* band, long* S) {
    require(order >= 1 && order <= 64, "the order is %d, but must be from 1 to 64", order);
    set_extent(S, Band::of(band, cutoff, upper_cutoff, rate).lower == 0 ? (order + 1) / 2 : order, "S",
               "the order");
}

/// KERNEL design_iir
/// > DesignIir
/// @cpu
/// SHAPE count_sections
void design_iir(double rate, double cutoff, double upper_cutoff, double* out, int order, const char* band) {
    const Band edges = Band::of(band, cutoff, upper_cutoff, rate);
    const double lower = std::tan(M_PI * edges.lower);
    const double upper = std::tan(M_PI * edges.upper);
    if (edges.lower == 0)
        design_one_edge(upper, edges.is_stopped, order, out);
    else
        design_two_edges(lower, upper, edges.is_stopped, order, out);
}

}  // namespace components
