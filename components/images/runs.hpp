// Walks through masks and labels a run at a time, since both are mostly long stretches of one value.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace components {

// A bit for each of 64 bytes that are 0 or 1. A product gathers eight at a time.
inline std::uint64_t pack_flags(const std::uint8_t* flags) {
    constexpr std::uint64_t gather =
        std::endian::native == std::endian::little ? 0x0102040810204080 : 0x8040201008040201;
    std::uint64_t bits = 0;
    for (int byte = 0; byte < 64; byte += 8) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, flags + byte, sizeof eight);
        bits |= (eight * gather >> 56) << byte;
    }
    return bits;
}

// Calls `visit(begin, end)` for each longest stretch of a row in which `key(pixel)` is the same, and is not 0.
template <class T, class Key, class Visit>
void for_each_run(const T* row, long width, Key key, Visit visit) {
    constexpr long batch = 1024;
    std::uint8_t changes[batch + 64];
    long begin = 0;
    for (long start = 1; start < width; start += batch) {
        const long used = std::min(batch, width - start);
#pragma omp simd
        for (long i = 0; i < used; i++) changes[i] = key(row[start + i]) != key(row[start + i - 1]) ? 1 : 0;
        std::fill_n(changes + used, 64, 0);
        for (long word = 0; word < used; word += 64) {
            for (std::uint64_t bits = pack_flags(changes + word); bits != 0; bits &= bits - 1) {
                const long end = start + word + std::countr_zero(bits);
                if (key(row[begin]) != 0) visit(begin, end);
                begin = end;
            }
        }
    }
    if (width > 0 && key(row[begin]) != 0) visit(begin, width);
}

}  // namespace components
