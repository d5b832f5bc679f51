/* Makes the benchmarks' inputs, and checks every bit of their results. */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint32_t hash(long z, long y, long x) {
    const uint32_t product = ((uint32_t)(z * 104729 + y * 7919) + (uint32_t)x) * 2654435761U;
    return product ^ product >> 15;
}

static float noise(long z, long y, long x) { return (float)(int32_t)(hash(z, y, x) >> 8) / (1 << 24); }

/// UDOP NoisePlate
/// Numbers from 0 to 1, new ones for each token.
/// - float[H][W] out
/// SPLIT H W

/// KERNEL noise_plate
/// > NoisePlate
/// @cpu
void noise_plate(float* out, const long* out_stride, long firing, long H_begin, long H_end, long W_begin,
                 long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) out[y * out_stride[0] + x] = noise(firing, y, x);
}

/// UDOP NoiseCube
/// Numbers from 0 to 1.
/// - double[D][H][W] out
/// SPLIT D H W

/// KERNEL noise_cube
/// > NoiseCube
/// @cpu
void noise_cube(double* out, const long* out_stride, long D_begin, long D_end, long H_begin, long H_end,
                long W_begin, long W_end) {
    for (long z = D_begin; z < D_end; z++)
        for (long y = H_begin; y < H_end; y++)
            for (long x = W_begin; x < W_end; x++)
                out[z * out_stride[0] + y * out_stride[1] + x] = noise(z, y, x);
}

/// UDOP ChecksumPlate
/// + float[H][W] in
/// - uint64      sum reduce(sum)
/// SPLIT H W

/// KERNEL checksum_plate
/// > ChecksumPlate
/// @cpu
void checksum_plate(const float* in, const long* in_stride, uint64_t* sum, long H_begin, long H_end,
                    long W_begin, long W_end) {
    uint64_t total = 0;
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            uint32_t bits = 0;
            memcpy(&bits, in + y * in_stride[0] + x, sizeof bits);
            total += bits ^ hash(0, y, x);
        }
    *sum += total;
}

/// UDOP ChecksumCube
/// + double[D][H][W] in
/// - uint64          sum reduce(sum)
/// SPLIT D H W

/// KERNEL checksum_cube
/// > ChecksumCube
/// @cpu
void checksum_cube(const double* in, const long* in_stride, uint64_t* sum, long D_begin, long D_end,
                   long H_begin, long H_end, long W_begin, long W_end) {
    uint64_t total = 0;
    for (long z = D_begin; z < D_end; z++)
        for (long y = H_begin; y < H_end; y++)
            for (long x = W_begin; x < W_end; x++) {
                uint64_t bits = 0;
                memcpy(&bits, in + z * in_stride[0] + y * in_stride[1] + x, sizeof bits);
                total += bits ^ hash(z, y, x);
            }
    *sum += total;
}

/// UDOP PrintChecksum
/// + uint64 sum

/// KERNEL print_checksum
/// > PrintChecksum
/// @cpu
void print_checksum(const uint64_t* sum) { printf("checksum %016" PRIx64 "\n", *sum); }
