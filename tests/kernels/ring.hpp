#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define RING_ANYWHERE __host__ __device__
#else
#define RING_ANYWHERE
#endif

/// A point of the ring after so many steps, each of which adds `bias`.
template <int Steps>
RING_ANYWHERE uint32_t ring_point(const uint32_t* u, uint32_t bias) {
    if constexpr (Steps == 0) {
        return *u;
    } else {
        return 3 * ring_point<Steps - 1>(u - 1, bias) + 5 * ring_point<Steps - 1>(u + 1, bias) +
               ring_point<Steps - 1>(u, bias) + bias;
    }
}
