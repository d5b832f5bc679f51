#include "../support/launch.cuh"
#include "sources.hpp"

namespace components {

/// KERNEL tone_cuda
/// > Tone
/// @cuda
template <class T>
void tone_cuda(T* out, double frequency, double rate, double amplitude, double phase, long firing, long block,
               long block_begin, long block_end, cudaStream_t stream) {
    launch_range(stream, block_begin, block_end,
                 Tone<T>(out, frequency, rate, amplitude, phase, firing * block));
}

/// KERNEL noise_cuda
/// > Noise
/// @cuda
template <class T>
void noise_cuda(T* out, double rms, long seed, long firing, long block, long block_begin, long block_end,
                cudaStream_t stream) {
    launch_range(stream, block_begin, block_end, Noise<T>(out, rms, seed, firing * block));
}

}  // namespace components
