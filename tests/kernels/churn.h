/* One point of Churn, for both of its kernels. */
#pragma once

#ifdef __CUDACC__
#define CHURN_ANYWHERE __host__ __device__
#else
#define CHURN_ANYWHERE
#endif

CHURN_ANYWHERE static inline unsigned churn_point(const unsigned* centre, long row, int rounds) {
    unsigned value = centre[0] + 3 * centre[-1] + 5 * centre[1] + 7 * centre[-row] + 11 * centre[row];
    for (int round = 0; round < rounds; round++) value = (value ^ (value >> 15)) * 2654435761U + 1;
    return value;
}
