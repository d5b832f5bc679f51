/// UDOP Box27
/// Weighted sum of all 27 neighbours, with weights of its own at every point.
/// + float[I][J][K]     u  halo(1)
/// + float[27][I][J][K] w
/// - float[I][J][K]     next   border(u)
/// - double             total  reduce(sum)
/// SPLIT I J K

/// KERNEL box27
/// > Box27
/// @cpu
void box27(const float* u, const long* u_stride, const float* w, const long* w_stride, float* next,
           const long* next_stride, double* total, long I_begin, long I_end, long J_begin, long J_end,
           long K_begin, long K_end) {
    for (long i = I_begin; i < I_end; i++)
        for (long j = J_begin; j < J_end; j++)
            for (long k = K_begin; k < K_end; k++) {
                float sum = 0;
                for (int n = 0; n < 27; n++)
                    sum +=
                        w[n * w_stride[0] + i * w_stride[1] + j * w_stride[2] + k] *
                        u[(i + n / 9 - 1) * u_stride[0] + (j + n / 3 % 3 - 1) * u_stride[1] + k + n % 3 - 1];
                next[i * next_stride[0] + j * next_stride[1] + k] = sum;
                *total += sum;
            }
}
