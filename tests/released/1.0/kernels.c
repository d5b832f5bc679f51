/// UDOP Ramp
/// Numbers the points, from the token's index on.
/// - double[H][W] out
/// PARAM int slope = 1
/// SPLIT H W
/// CATEGORY Released

/// KERNEL ramp
/// > Ramp
/// @cpu
void ramp(double* out, const long* out_stride, int slope, long firing, long W, long H_begin, long H_end,
          long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++)
            out[y * out_stride[0] + x] = (double)(firing + slope * (y * W + x));
}

/// UDOP Spread
/// + double[H][W] u halo(1)
/// - double[H][W] next border(u)
/// - double total reduce(sum)
/// PARAM double gain = 1
/// SPLIT H W
/// FLOPS 3*(H-2)*(W-2)

/// KERNEL spread
/// > Spread
/// @cpu
/// REQUIRE H >= 2
/// FLAGS -fno-common
void spread(const double* u, const long* u_stride, double* next, const long* next_stride, double* total,
            double gain, long H_begin, long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const double* here = u + y * u_stride[0] + x;
            *total += next[y * next_stride[0] + x] = gain * (here[-1] + here[u_stride[0]]);
        }
}

/// UDOP Tally
/// + double a
/// + double b
/// - double out
/// PURE

/// KERNEL tally
/// > Tally
/// @cpu
void tally(const double* a, const double* b, double* out) { *out = *a + *b; }
