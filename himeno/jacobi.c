/* Rows are swept in bands, so that three planes of a band's pressure stay in the cache. */
enum { BAND_ROWS = 64 };

/* Where row (i, j) of an array starts. */
static long row(const long* stride, long i, long j) { return i * stride[0] + j * stride[1]; }

/// KERNEL jacobi_c
/// > HimenoJacobi
/// @cpu
/// OFFLOAD
void jacobi_c(const float* p, const long* p_stride, const float* a, const long* a_stride, const float* b,
              const long* b_stride, const float* c, const long* c_stride, const float* bnd,
              const long* bnd_stride, const float* wrk, const long* wrk_stride, float* next,
              const long* next_stride, double* gosa, float omega, long I_begin, long I_end, long J_begin,
              long J_end, long K_begin, long K_end) {
    const long di = p_stride[0], dj = p_stride[1], da = a_stride[0], db = b_stride[0], dc = c_stride[0];
    const long rows = J_end - J_begin < BAND_ROWS ? J_end - J_begin : BAND_ROWS;
#pragma omp parallel for collapse(3) reduction(+ : gosa[ : 1])
    for (long band = J_begin; band < J_end; band += BAND_ROWS)
        for (long i = I_begin; i < I_end; i++)
            for (long in_band = 0; in_band < rows; in_band++) {
                const long j = band + in_band;
                if (j >= J_end) continue;
                const float* p_row = p + row(p_stride, i, j);
                const float* a_row = a + row(a_stride + 1, i, j);
                const float* b_row = b + row(b_stride + 1, i, j);
                const float* c_row = c + row(c_stride + 1, i, j);
                const float* bnd_row = bnd + row(bnd_stride, i, j);
                const float* wrk_row = wrk + row(wrk_stride, i, j);
                float* next_row = next + row(next_stride, i, j);
                float squares = 0; /* A float holds one row's sum well, but not the grid's. */
#pragma omp simd reduction(+ : squares)
                for (long k = K_begin; k < K_end; k++) {
                    const float *x = p_row + k, *ak = a_row + k, *bk = b_row + k, *ck = c_row + k;
                    /* clang-format off */
                    const float sum = ak[0] * x[di] + ak[da] * x[dj] + ak[2 * da] * x[1]
                                    + bk[0]      * (x[di + dj] - x[di - dj] - x[-di + dj] + x[-di - dj])
                                    + bk[db]     * (x[dj + 1] - x[-dj + 1] - x[dj - 1] + x[-dj - 1])
                                    + bk[2 * db] * (x[di + 1] - x[-di + 1] - x[di - 1] + x[-di - 1])
                                    + ck[0] * x[-di] + ck[dc] * x[-dj] + ck[2 * dc] * x[-1]
                                    + wrk_row[k];
                    /* clang-format on */
                    const float residual = (sum * ak[3 * da] - x[0]) * bnd_row[k];
                    squares += residual * residual;
                    next_row[k] = x[0] + omega * residual;
                }
                *gosa += squares;
            }
}
