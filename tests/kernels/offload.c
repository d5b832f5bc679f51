/// UDOP Relax
/// + float[H][W] u halo(1, periodic)
/// + double gain
/// - float[H][W] next
/// - double total reduce(sum)
/// - float top reduce(max)
/// SPLIT H W

static const float weights[2] = {0.5F, 0.25F};

static float mean(const float* c, long pitch) { return weights[0] * c[0] + weights[1] * (c[-1] + c[pitch]); }

/// KERNEL relax
/// > Relax
/// @cpu
/// OFFLOAD
void relax(const float* u, const long* u_stride, const double* gain, float* next, const long* next_stride,
           double* total, float* top, long H_begin, long H_end, long W_begin, long W_end) {
    const float factor = (float)*gain;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : top[ : 1])
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float value = factor * mean(u + y * u_stride[0] + x, u_stride[0]);
            next[y * next_stride[0] + x] = value;
            sum += value;
            if (value > *top) *top = value;
        }
    *total += sum;
}
