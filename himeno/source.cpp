#include "fields.hpp"

/// KERNEL source_cpp
/// > HimenoSource
/// @cpu
void source_cpp(udop::View<float, 3> p, udop::View<float, 4> a, udop::View<float, 4> b,
                udop::View<float, 4> c, udop::View<float, 3> bnd, udop::View<float, 3> wrk, int seed,
                long I_begin, long I_end, long J_begin, long J_end, long K_begin, long K_end) {
    const himeno::Fields<float> fields{p, a, b, c, bnd, wrk};
    for (long i = I_begin; i < I_end; i++)
        for (long j = J_begin; j < J_end; j++) {
            // The standard problem has a loop of its own, since the random one does not vectorise.
            if (seed == 0) {
#pragma omp simd
                for (long k = K_begin; k < K_end; k++) himeno::initialise(fields, i, j, k, 0);
            } else {
                for (long k = K_begin; k < K_end; k++) himeno::initialise(fields, i, j, k, seed);
            }
        }
}
