#pragma once

#include "oscillator.hpp"

namespace components {

/// UDOP Mixer
/// Shifts a stream up in frequency, by multiplying it by exp(i (2π frequency t + phase)).
/// A negative frequency brings a signal down to 0 Hz. The phase stays continuous if the frequency changes.
/// TYPE T = float|double|complex64|complex128
/// TYPE C = complex(T)
/// + T[N] in
/// + double frequency = 0
/// + double rate = 1
/// - C[N] out
/// PARAM double phase = 0
/// CATEGORY Signals
template <class T, class C>
struct Mixer {
    const T* in;
    C* out;
    Phase start;
    Phase step;

    UDOP_HOST_DEVICE void operator()(long i) const {
        const auto carrier = phasor<Part<T>>(start + step * i);
        if constexpr (is_complex<T>)
            store(out, i, carrier * load(in, i));
        else
            store(out, i, carrier * in[i]);
    }
};

inline void start_mixer(Phase** state, double phase) { *state = new Phase(phase_of_radians(phase)); }

inline void stop_mixer(const Phase* state) { delete state; }

}  // namespace components
