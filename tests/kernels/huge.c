/* One token of any size, whose every word can be checked. */
#include <stdint.h>
#include <stdio.h>

static uint64_t word_at(long index) { return (uint64_t)index * 0x9E3779B97F4A7C15U; }

/// UDOP Words
/// - uint64[N] out
/// KERNEL words
/// > Words
/// @cpu
void words(uint64_t* out, long N) {
    for (long index = 0; index < N; index++) out[index] = word_at(index);
}

/// UDOP CountRightWords
/// + uint64[N] in
/// KERNEL count_right_words
/// > CountRightWords
/// @cpu
void count_right_words(const uint64_t* in, long N) {
    long right = 0;
    for (long index = 0; index < N; index++) right += in[index] == word_at(index);
    printf("%ld\n", right);
}
