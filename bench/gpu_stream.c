/* The cores' part of the stream that gpu.py times. */
#include <stdint.h>
#include <stdio.h>

/// UDOP Count
/// - uint32[N] out
/// SPLIT N

/// KERNEL count
/// > Count
/// @cpu
void count(uint32_t* out, long firing, long N_begin, long N_end) {
    for (long i = N_begin; i < N_end; i++) out[i] = (uint32_t)(i + firing);
}

/// UDOP Add
/// + uint32[N] in
/// - uint32    sum reduce(sum)
/// SPLIT N

/// KERNEL add
/// > Add
/// @cpu
void add(const uint32_t* in, uint32_t* sum, long N_begin, long N_end) {
    uint32_t part = 0;
    for (long i = N_begin; i < N_end; i++) part += in[i];
    *sum += part;
}

/// UDOP Show
/// + uint32 in

/// KERNEL show
/// > Show
/// @cpu
void show(const uint32_t* in) { printf("%u\n", *in); }
