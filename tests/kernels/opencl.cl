#include "opencl_weights.h"

/// UDOP Blur
/// + float[H][W] u halo(1, periodic)
/// - float[H][W] next
/// - double      total   reduce(sum)
/// - float       least   reduce(min)
/// - int32[2]    signs   reduce(sum)
/// + float gain = 1
/// SPLIT H W

/// KERNEL blur
/// > Blur
/// @opencl
/// FLAGS -DCENTRE=2
__kernel void blur(__global const float* u, __constant long* u_stride, __global float* next,
                   __global const long* next_stride, __global double* total, __local float* least,
                   __global int* signs, float gain) {
    const long x = get_global_id(0), y = get_global_id(1), row = u_stride[0];
    __global const float* c = u + y * row + x;
    const float value = gain * (CENTRE * c[0] + SIDE * (c[-1] + c[row + 1]) - c[-row]);
    next[y * next_stride[0] + x] = value;
    *total += value;
    *least = fmin(*least, value);
    atomic_inc(signs + (value < 0));
}

/// UDOP Number
/// Adds its place and its firing to each element.
/// TYPE T = float|int32
/// + T[A][B][C][D] in
/// - T[A][B][C][D] out
/// SPLIT A B C D

/// KERNEL number
/// > Number
/// @opencl
__kernel void number(__global const T* in, __global const long* in_stride, __global T* out,
                     __global const long* out_stride, long A_begin, int B, int C, int D, long firing) {
    const long a = A_begin, b = get_global_id(2), c = get_global_id(1), d = get_global_id(0);
    out[a * out_stride[0] + b * out_stride[1] + c * out_stride[2] + d] =
        in[a * in_stride[0] + b * in_stride[1] + c * in_stride[2] + d] + ((a * B + b) * C + c) * D + d +
        firing;
}

/// UDOP Reverse
/// Reverses each run of eight elements.
/// + float[N] in
/// - float[N] out

/// KERNEL reverse
/// > Reverse
/// @opencl
__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void reverse(__global const float* in,
                                                                     __global float* out) {
    __local float run[8];
    run[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = run[7 - get_local_id(0)];
}

/// UDOP Rank
/// + float[shape...] in
/// - float[shape...] out
/// PARAM bool negate = false
/// PURE

/// KERNEL rank
/// > Rank
/// @opencl
__kernel void rank(__global const float* in, __global float* out, __global const long* shape, int shape_rank,
                   int negate) {
    const long at = (get_global_id(2) * shape[shape_rank - 2] + get_global_id(1)) * shape[shape_rank - 1] +
                    get_global_id(0);
    out[at] = (negate ? -in[at] : in[at]) + shape_rank;
}
