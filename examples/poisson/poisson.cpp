#include "poisson.hpp"

#include "loops.hpp"

/// KERNEL problem_cpu
/// > Problem
/// @cpu
void problem_cpu(Out f, Out guess, long H_begin, long H_end, long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Problem{f, guess});
}

/// KERNEL residual_cpu
/// > Residual
/// @cpu
void residual_cpu(In u, In f, Out r, double* largest, long H_begin, long H_end, long W_begin, long W_end) {
    reduce<Max>({H_begin, H_end, W_begin, W_end}, Residual{u, f, r}, largest);
}

/// KERNEL error_cpu
/// > Error
/// @cpu
void error_cpu(In u, double* largest, long H_begin, long H_end, long W_begin, long W_end) {
    reduce<Max>({H_begin, H_end, W_begin, W_end}, Error{u}, largest);
}
