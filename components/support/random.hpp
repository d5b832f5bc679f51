// Counter-based random numbers: each is a function of its position, so any worker can make any of them.
// Only +, -, *, / and sqrt are used, so CPUs and GPUs give the same bits. With FLAGS -fno-math-errno,
// loops over positions vectorise.
#pragma once

#include <cmath>
#include <cstdint>

#include "logarithm.hpp"

namespace components {

struct RandomBits {
    std::uint32_t a, b, c, d;
};

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw.
UDOP_HOST_DEVICE inline RandomBits philox(RandomBits counter, std::uint64_t key) {
    auto key_low = static_cast<std::uint32_t>(key);
    auto key_high = static_cast<std::uint32_t>(key >> 32);
    for (int round = 0; round < 10; round++) {
        const std::uint64_t left = std::uint64_t{0xD2511F53} * counter.a;
        const std::uint64_t right = std::uint64_t{0xCD9E8D57} * counter.c;
        counter = {
            static_cast<std::uint32_t>(right >> 32) ^ counter.b ^ key_low, static_cast<std::uint32_t>(right),
            static_cast<std::uint32_t>(left >> 32) ^ counter.d ^ key_high, static_cast<std::uint32_t>(left)};
        key_low += 0x9E3779B9;
        key_high += 0xBB67AE85;
    }
    return counter;
}

// Two independent numbers of mean 0 and variance 1.
struct NormalPair {
    double first, second;
};

// One of 2^64 independent sequences that a seed has. `stream` picks it, and is usually the firing.
class RandomSequence {
public:
    UDOP_HOST_DEVICE RandomSequence(std::uint64_t seed, std::uint64_t stream)
        : seed_(seed), stream_(stream) {}

    [[nodiscard]] UDOP_HOST_DEVICE RandomBits bits(std::uint64_t position) const {
        return philox({static_cast<std::uint32_t>(position), static_cast<std::uint32_t>(position >> 32),
                       static_cast<std::uint32_t>(stream_), static_cast<std::uint32_t>(stream_ >> 32)},
                      seed_);
    }

    // In [0, 1).
    [[nodiscard]] UDOP_HOST_DEVICE double uniform(std::uint64_t position) const {
        const RandomBits random = bits(position);
        return fraction(random.a, random.b);
    }

    // By Box and Muller's method. The angle lies in one quarter of the circle, and two spare bits pick which.
    [[nodiscard]] UDOP_HOST_DEVICE NormalPair normal_pair(std::uint64_t position) const {
        const RandomBits random = bits(position);
        const double sign = 1 - 2 * static_cast<int>(random.d & 1);
        const double radius = sign * std::sqrt(-2 * logarithm(1 - fraction(random.a, random.b)));
        const double sine = small_sine((fraction(random.c, random.d) - 0.5) * 1.5707963267948966);
        const double cosine = std::sqrt(1 - sine * sine);
        const bool swapped = (random.d & 2) != 0;
        return {radius * (swapped ? sine : cosine), radius * (swapped ? cosine : sine)};
    }

    [[nodiscard]] UDOP_HOST_DEVICE double normal(std::uint64_t position) const {
        return normal_pair(position).first;
    }

private:
    // The leading 52 bits, as a number in [0, 1).
    UDOP_HOST_DEVICE static double fraction(std::uint32_t high, std::uint32_t low) {
        return with_same_bits<double>(bits_of_one | std::uint64_t{high} << 20 | low >> 12) - 1;
    }

    // Taylor's series, for |x| <= π/4.
    UDOP_HOST_DEVICE static double small_sine(double x) {
        double series = 1;
        for (int n = 14; n > 0; n -= 2) series = 1 - series * (x * x) * (1.0 / (n * (n + 1)));
        return x * series;
    }

    std::uint64_t seed_;
    std::uint64_t stream_;
};

}  // namespace components
