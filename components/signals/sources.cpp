#include "sources.hpp"

namespace components {

/// KERNEL tone_cpu
/// > Tone
/// @cpu
/// FLAGS -fno-trapping-math
template <class T>
void tone_cpu(T* out, double frequency, double rate, double amplitude, double phase, long firing, long block,
              long block_begin, long block_end) {
    const Tone<T> tone(out, frequency, rate, amplitude, phase, firing * block);
    for (long i = block_begin; i < block_end; i++) tone(i);
}

/// KERNEL noise_cpu
/// > Noise
/// @cpu
/// FLAGS -fno-math-errno -fno-trapping-math
template <class T>
void noise_cpu(T* out, double rms, long seed, long firing, long block, long block_begin, long block_end) {
    const Noise<T> noise(out, rms, seed, firing * block);
    for (long i = block_begin; i < block_end; i++) noise(i);
}

}  // namespace components
