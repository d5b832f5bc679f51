#pragma once

#include <vector>

#include "samples.hpp"
#include "windows.hpp"

namespace components {

/// UDOP Taper
/// Multiplies each frame, which is the last axis, by a window: hann, hamming, blackman, blackmanharris,
/// flattop, kaiser (with beta) or boxcar. A periodic window suits an FFT; the other kind is symmetric.
/// TYPE T = float|double|complex64|complex128
/// + T[shape...][N] in
/// - T[shape...][N] out
/// PARAM string window = hann
/// PARAM bool periodic = true
/// PARAM double beta = 8.6
/// SPLIT shape
/// CATEGORY Signals

// One weight for each part of each sample, so that a complex frame is tapered like a real one.
template <class T>
class TaperWeights {
public:
    TaperWeights(const char* window, bool periodic, double beta)
        : window_(window, beta), periodic_(periodic) {}

    // Returns whether they changed.
    bool fit(long length) {
        if (static_cast<long>(values_.size()) == parts_in<T> * length) return false;
        values_.clear();
        for (long i = 0; i < length; i++)
            values_.insert(values_.end(), parts_in<T>, window_.at(i, length, periodic_));
        return true;
    }

    [[nodiscard]] const std::vector<Part<T>>& values() const { return values_; }

private:
    WindowFunction window_;
    bool periodic_;
    std::vector<Part<T>> values_;
};

}  // namespace components
