#include "multigrid.hpp"

#include "../poisson/loops.hpp"

/// KERNEL relax_cpu
/// > Relax
/// @cpu
void relax_cpu(In u, In f, Out next, double weight, long H_begin, long H_end, long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Relax{u, f, next, weight});
}

/// KERNEL restrict_cpu
/// > Restrict
/// @cpu
void restrict_cpu(In r, Out f, Out guess, long H_begin, long H_end, long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Restrict{r, f, guess});
}

/// KERNEL correct_cpu
/// > Correct
/// @cpu
void correct_cpu(In u, In coarse, Out next, long H_begin, long H_end, long W_begin, long W_end) {
    for_each({H_begin, H_end, W_begin, W_end}, Correct{u, coarse, next});
}
