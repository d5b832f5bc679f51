#include "ring.hpp"

#include <fstream>

/// UDOP Ring
/// + uint32[N] u     halo(1, periodic)
/// - uint32[N] next
/// - uint32    total reduce(sum)
/// PARAM string log = ""         // A file to which the CPU kernel adds the steps of each call.
/// PARAM string habit = "none"   // What the CUDA kernel does besides its launch.
/// SPLIT N

/// KERNEL ring_cpu
/// > Ring
/// @cpu
/// STEPS 2
void ring_cpu(const uint32_t* u, uint32_t* next, uint32_t* total, const char* log, long steps, long N_begin,
              long N_end) {
    if (*log != '\0') std::ofstream(log, std::ios::app) << steps;
    for (long i = N_begin; i < N_end; i++)
        *total += next[i] = steps == 2 ? ring_point<2>(u + i, 1) : ring_point<1>(u + i, 1);
}
