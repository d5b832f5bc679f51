// Test signals. Each sample is a function of its place in the stream.
#pragma once

#include "../support/random.hpp"
#include "oscillator.hpp"

namespace components {

/// UDOP Tone
/// A steady tone: amplitude × cos(2π frequency t + phase), or for a complex type exp(i …) in place of cos.
/// Each firing gives the next block; the node's count says how many.
/// TYPE T = float|double|complex64|complex128 default(float)
/// - T[block] out
/// PARAM double frequency
/// PARAM double rate = 1
/// PARAM double amplitude = 1
/// PARAM double phase = 0
/// PARAM int64 block = 4096
/// SPLIT block
/// CATEGORY Signals
template <class T>
class Tone {
public:
    Tone(T* out, double frequency, double rate, double amplitude, double phase, long first)
        : out_(out),
          step_(phase_step(frequency, rate)),
          start_(phase_of_radians(phase) + step_ * first),
          amplitude_(amplitude) {}

    UDOP_HOST_DEVICE void operator()(long i) const {
        store(out_, i, phasor<Part<T>>(start_ + step_ * i) * amplitude_);
    }

private:
    T* out_;
    Phase step_;
    Phase start_;
    Part<T> amplitude_;
};

/// UDOP Noise
/// White Gaussian noise with the given root mean square, which a complex type shares between its parts.
/// Each firing gives the next block; the node's count says how many. One seed always gives one stream.
/// TYPE T = float|double|complex64|complex128 default(float)
/// - T[block] out
/// PARAM double rms = 1
/// PARAM int64 seed = 0
/// PARAM int64 block = 4096
/// SPLIT block
/// CATEGORY Signals
template <class T>
class Noise {
public:
    Noise(T* out, double rms, long seed, long first)
        : out_(out), random_(seed, own_stream), deviation_(rms / std::sqrt(parts_in<T>)), first_(first) {
        require(rms >= 0, "rms is %g, but must be 0 or more", rms);
    }

    UDOP_HOST_DEVICE void operator()(long i) const {
        const NormalPair pair = random_.normal_pair(first_ + i);
        store(
            out_, i,
            {static_cast<Part<T>>(deviation_ * pair.first), static_cast<Part<T>>(deviation_ * pair.second)});
    }

private:
    // No firing has this number, so Noise is independent of a Random with the same seed.
    static constexpr std::uint64_t own_stream = ~std::uint64_t{0};

    T* out_;
    RandomSequence random_;
    double deviation_;
    long first_;
};

}  // namespace components
