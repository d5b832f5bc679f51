/* Where the work-item's point is in an array with these strides. */
long point(__global const long* stride) {
    return get_global_id(2) * stride[0] + get_global_id(1) * stride[1] + get_global_id(0);
}

/// KERNEL jacobi_opencl
/// One work-item for each point.
/// > HimenoJacobi
/// @opencl
__kernel void jacobi_opencl(__global const float* p, __global const long* p_stride, __global const float* a,
                            __global const long* a_stride, __global const float* b,
                            __global const long* b_stride, __global const float* c,
                            __global const long* c_stride, __global const float* bnd,
                            __global const long* bnd_stride, __global const float* wrk,
                            __global const long* wrk_stride, __global float* next,
                            __global const long* next_stride, __local double* gosa, float omega) {
    const long di = p_stride[0], dj = p_stride[1], da = a_stride[0], db = b_stride[0], dc = c_stride[0];
    p += point(p_stride);
    a += point(a_stride + 1);
    b += point(b_stride + 1);
    c += point(c_stride + 1);
    /* clang-format off */
    const float sum = a[0] * p[di] + a[da] * p[dj] + a[2 * da] * p[1]
                    + b[0]      * (p[di + dj] - p[di - dj] - p[-di + dj] + p[-di - dj])
                    + b[db]     * (p[dj + 1] - p[-dj + 1] - p[dj - 1] + p[-dj - 1])
                    + b[2 * db] * (p[di + 1] - p[-di + 1] - p[di - 1] + p[-di - 1])
                    + c[0] * p[-di] + c[dc] * p[-dj] + c[2 * dc] * p[-1]
                    + wrk[point(wrk_stride)];
    /* clang-format on */
    const float residual = (sum * a[3 * da] - p[0]) * bnd[point(bnd_stride)];
    next[point(next_stride)] = p[0] + omega * residual;
    *gosa += residual * residual;
}
