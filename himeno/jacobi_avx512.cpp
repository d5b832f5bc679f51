#include <immintrin.h>

#include "vector_sweep.hpp"

namespace {

struct Avx512 {
    using Vector = __m512;
    using Mask = __mmask16;

    static Mask lanes(long begin, long end) { return (end < 16 ? (1U << end) - 1 : ~0U) & ~0U << begin; }
    static Vector load(const float* at) { return _mm512_loadu_ps(at); }
    static Vector load(const float* at, Mask mask) { return _mm512_maskz_loadu_ps(mask, at); }
    static void store(float* at, Vector value) { _mm512_store_ps(at, value); }
    static void store(float* at, Vector value, Mask mask) { _mm512_mask_store_ps(at, mask, value); }
};

}  // namespace

/// KERNEL jacobi_avx512
/// > HimenoJacobi
/// @x86 avx512f
void jacobi_avx512(udop::View<const float, 3> p, udop::View<const float, 4> a, udop::View<const float, 4> b,
                   udop::View<const float, 4> c, udop::View<const float, 3> bnd,
                   udop::View<const float, 3> wrk, udop::View<float, 3> next, double* gosa, float omega,
                   long I_begin, long I_end, long J_begin, long J_end, long K_begin, long K_end) {
    *gosa += himeno::sweep<Avx512>({p, a, b, c, bnd, wrk}, next, omega,
                                   {I_begin, I_end, J_begin, J_end, K_begin, K_end});
}
