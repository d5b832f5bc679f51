/* Heat conduction in a plate and in a cube, written with no thought of caches. */

/// UDOP HeatPlate
/// One step of the five-point scheme.
/// + float[H][W] u    halo(1)
/// - float[H][W] next border(u)
/// SPLIT H W

/// KERNEL heat_plate
/// > HeatPlate
/// @cpu
void heat_plate(const float* u, const long* u_stride, float* next, const long* next_stride, long H_begin,
                long H_end, long W_begin, long W_end) {
    const long dy = u_stride[0];
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) {
            const float* c = u + y * dy + x;
            next[y * next_stride[0] + x] = c[0] + 0.2F * (c[-1] + c[1] + c[-dy] + c[dy] - 4 * c[0]);
        }
}

/// UDOP HeatCube
/// One step of the seven-point scheme.
/// + double[D][H][W] u    halo(1)
/// - double[D][H][W] next border(u)
/// SPLIT D H W

/// KERNEL heat_cube
/// > HeatCube
/// @cpu
void heat_cube(const double* u, const long* u_stride, double* next, const long* next_stride, long D_begin,
               long D_end, long H_begin, long H_end, long W_begin, long W_end) {
    const long dz = u_stride[0], dy = u_stride[1];
    for (long z = D_begin; z < D_end; z++)
        for (long y = H_begin; y < H_end; y++)
            for (long x = W_begin; x < W_end; x++) {
                const double* c = u + z * dz + y * dy + x;
                next[z * next_stride[0] + y * next_stride[1] + x] =
                    0.4 * c[0] + 0.1 * (c[-1] + c[1] + c[-dy] + c[dy] + c[-dz] + c[dz]);
            }
}
