// The frequencies that a filter passes.
#pragma once

#include "../support/choice.hpp"
#include "../support/require.hpp"

namespace components {

// Its edges are in cycles for each sample, between 0 and 0.5.
struct Band {
    double lower;
    double upper;
    bool is_stopped;  // The filter passes what lies outside the edges.

    // A high-pass filter is one that stops a band from 0.
    static Band of(const char* band, double cutoff, double upper_cutoff, double rate) {
        enum class Kind { lowpass, highpass, bandpass, bandstop };
        const Kind kind = choose<Kind>("band", band, {"lowpass", "highpass", "bandpass", "bandstop"});
        require(rate > 0, "the rate is %g, but must be above 0", rate);
        require(cutoff / rate > 0 && cutoff / rate < 0.5,
                "the cutoff is %g, but must lie between 0 and %g, which is half the rate", cutoff, rate / 2);
        if (kind == Kind::lowpass || kind == Kind::highpass) {
            require(upper_cutoff == 0, "a %s filter has no upper_cutoff: use bandpass or bandstop", band);
            return {0, cutoff / rate, kind == Kind::highpass};
        }
        require(upper_cutoff > cutoff && upper_cutoff / rate < 0.5,
                "upper_cutoff is %g, but must lie between the cutoff, %g, and %g, which is half the rate",
                upper_cutoff, cutoff, rate / 2);
        return {cutoff / rate, upper_cutoff / rate, kind == Kind::bandstop};
    }
};

}  // namespace components
