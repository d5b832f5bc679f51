/* Five cheap stages that find the edges in an image. */

#include <math.h>

/// UDOP Levels
/// Stretches the range of brightness.
/// + float[H][W] in
/// - float[H][W] out
/// SPLIT H W

/// KERNEL levels
/// > Levels
/// @cpu
void levels(const float* in, const long* in_stride, float* out, const long* out_stride, long H_begin,
            long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float value = in[y * in_stride[0] + x];
            out[y * out_stride[0] + x] = 1.25F * value - 0.125F;
        }
}

/// UDOP Blur
/// Mixes each pixel with its four neighbours.
/// + float[H][W] in halo(1, zero)
/// - float[H][W] out
/// SPLIT H W

/// KERNEL blur
/// > Blur
/// @cpu
void blur(const float* in, const long* in_stride, float* out, const long* out_stride, long H_begin,
          long H_end, long W_begin, long W_end) {
    const long dy = in_stride[0];
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float* c = in + y * dy + x;
            out[y * out_stride[0] + x] = 0.5F * c[0] + 0.125F * (c[-1] + c[1] + c[-dy] + c[dy]);
        }
}

/// UDOP Gradient
/// The sum of the slopes' sizes along rows and columns.
/// + float[H][W] in halo(1, zero)
/// - float[H][W] out
/// SPLIT H W

/// KERNEL gradient
/// > Gradient
/// @cpu
void gradient(const float* in, const long* in_stride, float* out, const long* out_stride, long H_begin,
              long H_end, long W_begin, long W_end) {
    const long dy = in_stride[0];
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float* c = in + y * dy + x;
            out[y * out_stride[0] + x] = fabsf(c[1] - c[-1]) + fabsf(c[dy] - c[-dy]);
        }
}

/// UDOP Contrast
/// Bends the brightness along an S.
/// + float[H][W] in
/// - float[H][W] out
/// SPLIT H W

/// KERNEL contrast
/// > Contrast
/// @cpu
void contrast(const float* in, const long* in_stride, float* out, const long* out_stride, long H_begin,
              long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float value = in[y * in_stride[0] + x];
            out[y * out_stride[0] + x] = value * value * (3 - 2 * value);
        }
}

/// UDOP Threshold
/// Blackens what is faint.
/// + float[H][W] in
/// - float[H][W] out
/// SPLIT H W

/// KERNEL threshold
/// > Threshold
/// @cpu
void threshold(const float* in, const long* in_stride, float* out, const long* out_stride, long H_begin,
               long H_end, long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float value = in[y * in_stride[0] + x];
            out[y * out_stride[0] + x] = value > 0.25F ? value : 0;
        }
}
