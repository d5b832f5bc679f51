#include "../poisson/loops.cuh"
#include "algebra.hpp"

/// KERNEL apply_cuda
/// > Apply
/// @cuda
void apply_cuda(In in, Out out, long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Apply{in, out}, stream);
}

/// KERNEL dot_cuda
/// > Dot
/// @cuda
/// SETUP allocate_partials
/// FINISH free_partials
void dot_cuda(In a, In b, double* out, long H_begin, long H_end, long W_begin, long W_end, double* state,
              cudaStream_t stream) {
    reduce<Sum>({H_begin, H_end, W_begin, W_end}, Dot{a, b}, out, state, stream);
}

/// KERNEL step_cuda
/// > Step
/// @cuda
void step_cuda(In start, In direction, const double* length, Out out, double sign, long H_begin, long H_end,
               long W_begin, long W_end, cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Step{start, direction, length, out, sign}, stream);
}
