// A natural logarithm from +, -, * and / alone, so that it vectorises and CPUs and GPUs give the same bits.
#pragma once

#include <cstdint>
#include <cstring>

namespace components {

constexpr std::uint64_t bits_of_one = 0x3FF0000000000000;

template <class To, class From>
UDOP_HOST_DEVICE To with_same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// For a normal x > 0. With x = m 2^e and m within a factor √2 of 1, ln m = 2 atanh((m - 1) / (m + 1)).
UDOP_HOST_DEVICE inline double logarithm(double x) {
    constexpr std::uint64_t bits_of_root_half = 0x3FE6A09E667F3BCD;
    const auto bits = with_same_bits<std::uint64_t>(x);
    const std::uint64_t biased = (bits + bits_of_one - bits_of_root_half) >> 52;
    const auto m = with_same_bits<double>(bits + bits_of_one - (biased << 52));
    const double s = (m - 1) / (m + 1);
    double series = 0;
    for (int term = 9; term >= 0; term--) series = series * (s * s) + 1.0 / (2 * term + 1);
    return (static_cast<int>(biased) - 1023) * 0.6931471805599453 + 2 * s * series;
}

}  // namespace components
