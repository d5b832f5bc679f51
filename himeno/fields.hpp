#pragma once

#include <cstdint>

#include "udop/kernel.h"

// Marks what runs on the GPU in a CUDA file, and on the CPU in any other.
#ifdef __CUDACC__
#define HIMENO_DEVICE __device__
#else
#define HIMENO_DEVICE
#endif

namespace himeno {

using udop::View;

// The pressure and its twelve coefficients. T is float for the source and const float for a sweep.
template <class T>
struct Fields {
    View<T, 3> p;
    View<T, 4> a, b, c;
    View<T, 3> bnd, wrk;
};

struct Box {
    long i_begin, i_end, j_begin, j_end, k_begin, k_end;
};

// Random numbers that depend on a seed and a point alone, so that every plan and target draws the same.
class Dice {
public:
    HIMENO_DEVICE Dice(int seed, long point) : state_(point + (static_cast<std::uint64_t>(seed) << 44)) {}

    HIMENO_DEVICE float between(float least, float most) {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;  // SplitMix64.
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return least + (most - least) * static_cast<float>(bits >> 40) * 0x1p-24F;
    }

private:
    std::uint64_t state_;
};

HIMENO_DEVICE inline void set_standard_coefficients(const Fields<float>& f, long i, long j, long k) {
    for (int n = 0; n < 3; n++) {
        f.a(n, i, j, k) = 1;
        f.b(n, i, j, k) = 0;
        f.c(n, i, j, k) = 1;
    }
    f.a(3, i, j, k) = 1.0F / 6;
    f.bnd(i, j, k) = 1;
    f.wrk(i, j, k) = 0;
}

// As in the standard problem, a point's weights add up to 1. So the pressure neither overflows nor soon settles.
HIMENO_DEVICE inline void set_random_coefficients(const Fields<float>& f, long i, long j, long k, int seed) {
    Dice dice(seed, (i * f.p.extent[1] + j) * f.p.extent[2] + k);
    float weights = 0;
    for (int n = 0; n < 3; n++) {
        weights += f.a(n, i, j, k) = dice.between(0.5F, 1.5F);
        weights += f.c(n, i, j, k) = dice.between(0.5F, 1.5F);
        f.b(n, i, j, k) = dice.between(-0.05F, 0.05F);
    }
    f.a(3, i, j, k) = 1 / weights;
    f.bnd(i, j, k) = dice.between(0.5F, 1);
    f.wrk(i, j, k) = dice.between(-0.001F, 0.001F);
}

// Sets one point of the problem. Its pressure rises from 0 to 1 with the square of i.
HIMENO_DEVICE inline void initialise(const Fields<float>& f, long i, long j, long k, int seed) {
    const long last = f.p.extent[0] - 1;
    f.p(i, j, k) = static_cast<float>(i * i) / static_cast<float>(last * last);
    if (seed == 0)
        set_standard_coefficients(f, i, j, k);
    else
        set_random_coefficients(f, i, j, k, seed);
}

}  // namespace himeno
