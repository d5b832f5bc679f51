#include "../poisson/loops.cuh"
#include "multigrid.hpp"

/// KERNEL relax_cuda
/// > Relax
/// @cuda
void relax_cuda(In u, In f, Out next, double weight, long H_begin, long H_end, long W_begin, long W_end,
                cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Relax{u, f, next, weight}, stream);
}

/// KERNEL restrict_cuda
/// > Restrict
/// @cuda
void restrict_cuda(In r, Out f, Out guess, long H_begin, long H_end, long W_begin, long W_end,
                   cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Restrict{r, f, guess}, stream);
}

/// KERNEL correct_cuda
/// > Correct
/// @cuda
void correct_cuda(In u, In coarse, Out next, long H_begin, long H_end, long W_begin, long W_end,
                  cudaStream_t stream) {
    for_each({H_begin, H_end, W_begin, W_end}, Correct{u, coarse, next}, stream);
}
