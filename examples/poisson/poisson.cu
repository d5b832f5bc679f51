#include "loops.cuh"
#include "poisson.hpp"

/// KERNEL problem_cuda
/// > Problem
/// @cuda
void problem_cuda(Out f, Out guess, long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Problem{f, guess}, stream);
}

/// KERNEL residual_cuda
/// > Residual
/// @cuda
/// SETUP allocate_partials
/// FINISH free_partials
void residual_cuda(In u, In f, Out r, double* largest, long H_begin, long H_end, long W_begin, long W_end,
                   double* state, cudaStream_t stream) {
    reduce<Max>({H_begin, H_end, W_begin, W_end}, Residual{u, f, r}, largest, state, stream);
}

/// KERNEL error_cuda
/// > Error
/// @cuda
/// SETUP allocate_partials
/// FINISH free_partials
void error_cuda(In u, double* largest, long H_begin, long H_end, long W_begin, long W_end, double* state,
                cudaStream_t stream) {
    reduce<Max>({H_begin, H_end, W_begin, W_end}, Error{u}, largest, state, stream);
}
