#include "windowed_sinc.hpp"

namespace components {

/// UDOP DesignFir
/// The taps of a linear-phase filter for Fir, by the window method, as scipy.signal.firwin gives them.
/// The band is lowpass, highpass, bandpass or bandstop; the last two reach from cutoff to upper_cutoff.
/// Join it to Fir by a constant edge.
/// + double rate = 1
/// + double cutoff = 0
/// + double upper_cutoff = 0
/// - double[length] out
/// PARAM int64 length = 129
/// PARAM string band = lowpass
/// PARAM string window = hamming
/// PARAM double beta = 8.6
/// PURE
/// CATEGORY Signals

/// KERNEL design_fir
/// > DesignFir
/// @cpu
void design_fir(double rate, double cutoff, double upper_cutoff, double* out, long length, const char* band,
                const char* window, double beta) {
    const Band edges = Band::of(band, cutoff, upper_cutoff, rate);
    require(length > 0, "the length is %ld, but a filter needs at least one tap", length);
    require(!edges.is_stopped || length % 2 == 1, "a %s filter needs an odd length, such as %ld", band,
            length + 1);
    design_windowed_sinc(edges, WindowFunction(window, beta), out, length);
}

}  // namespace components
