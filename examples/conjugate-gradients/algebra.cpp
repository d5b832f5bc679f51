#include "algebra.hpp"

#include "../poisson/loops.hpp"

/// KERNEL apply_cpu
/// > Apply
/// @cpu
void apply_cpu(In in, Out out, long H_begin, long H_end, long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Apply{in, out});
}

/// KERNEL dot_cpu
/// > Dot
/// @cpu
void dot_cpu(In a, In b, double* out, long H_begin, long H_end, long W_begin, long W_end) {
    reduce<Sum>({H_begin, H_end, W_begin, W_end}, Dot{a, b}, out);
}

/// KERNEL step_cpu
/// > Step
/// @cpu
void step_cpu(In start, In direction, const double* length, Out out, double sign, long H_begin, long H_end,
              long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Step{start, direction, length, out, sign});
}

/// UDOP Divide
/// + double a
/// + double b
/// - double out
/// PURE

/// KERNEL divide
/// > Divide
/// @cpu
void divide(const double* a, const double* b, double* out) { *out = *a / *b; }
