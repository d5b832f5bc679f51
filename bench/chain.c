/* The kernels of chain.py: those of chain_tbb.cpp. */
#include <inttypes.h>
#include <stdio.h>

/// UDOP Count
/// - uint64 out
/// KERNEL count
/// > Count
/// @cpu
void count(uint64_t* out, long firing) { *out = (uint64_t)firing; }

/// UDOP Step
/// + uint64 in
/// - uint64 out
/// PURE
/// KERNEL step
/// > Step
/// @cpu
void step(const uint64_t* in, uint64_t* out) { *out = *in * 6364136223846793005U + 1; }

/// UDOP Sum
/// + uint64 in
/// KERNEL add
/// > Sum
/// @cpu
/// FINISH print_sum
static uint64_t sum;
void add(const uint64_t* in) { sum += *in; }
void print_sum(void) { printf("sum = %" PRIu64 "\n", sum); }
