#include "mixer.hpp"

namespace components {

/// KERNEL mixer_cpu
/// > Mixer
/// @cpu
/// SETUP start_mixer
/// FINISH stop_mixer
/// FLAGS -fno-trapping-math
template <class T, class C>
void mixer_cpu(const T* in, double frequency, double rate, C* out, long N, Phase* state) {
    const Mixer<T, C> mixer{in, out, *state, phase_step(frequency, rate)};
    for (long i = 0; i < N; i++) mixer(i);
    *state += mixer.step * N;
}

}  // namespace components
