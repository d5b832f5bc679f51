#include <immintrin.h>

#include "vector_sweep.hpp"

namespace {

struct Avx2 {
    using Vector = __m256;
    using Mask = __m256i;

    static Mask lanes(long begin, long end) {
        const __m256i lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        const auto below = [&](long n) { return _mm256_cmpgt_epi32(_mm256_set1_epi32(n < 8 ? n : 8), lane); };
        return _mm256_andnot_si256(below(begin), below(end));
    }
    static Vector load(const float* at) { return _mm256_loadu_ps(at); }
    static Vector load(const float* at, Mask mask) { return _mm256_maskload_ps(at, mask); }
    static void store(float* at, Vector value) { _mm256_store_ps(at, value); }
    static void store(float* at, Vector value, Mask mask) { _mm256_maskstore_ps(at, mask, value); }
};

}  // namespace

/// KERNEL jacobi_avx2
/// > HimenoJacobi
/// @x86 avx2
void jacobi_avx2(udop::View<const float, 3> p, udop::View<const float, 4> a, udop::View<const float, 4> b,
                 udop::View<const float, 4> c, udop::View<const float, 3> bnd, udop::View<const float, 3> wrk,
                 udop::View<float, 3> next, double* gosa, float omega, long I_begin, long I_end, long J_begin,
                 long J_end, long K_begin, long K_end) {
    *gosa += himeno::sweep<Avx2>({p, a, b, c, bnd, wrk}, next, omega,
                                 {I_begin, I_end, J_begin, J_end, K_begin, K_end});
}
