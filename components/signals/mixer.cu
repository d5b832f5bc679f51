#include "../support/launch.cuh"
#include "mixer.hpp"

namespace components {

/// KERNEL mixer_cuda
/// > Mixer
/// @cuda
/// SETUP start_mixer
/// FINISH stop_mixer
template <class T, class C>
void mixer_cuda(const T* in, double frequency, double rate, C* out, long N, Phase* state,
                cudaStream_t stream) {
    const Mixer<T, C> mixer{in, out, *state, phase_step(frequency, rate)};
    launch_range(stream, 0, N, mixer);
    *state += mixer.step * N;
}

}  // namespace components
