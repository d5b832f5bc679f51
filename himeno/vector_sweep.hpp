#pragma once

#include <cstdint>

#include "stencil.hpp"

// The sweep for any vector unit. Simd names its Vector and Mask, loads and stores with and without a mask,
// and gives `lanes(begin, end)`: the mask of that range, whose end may lie beyond the vector.
namespace himeno {

// Rows are swept in bands, so that three planes of a band's pressure stay in the cache.
constexpr long band_rows = 64;
constexpr long prefetch_distance = 128;

// Reads and writes whole vectors, or the lanes of a mask.
template <class Simd, bool Masked>
struct VectorMemory {
    using Vector = typename Simd::Vector;
    typename Simd::Mask mask;

    Vector near(const float* at, long dk) const {
        return Masked ? Simd::load(at + dk, mask) : Simd::load(at + dk);
    }

    // Not a non-temporal prefetch: in a tile, the next sweep wants the coefficient from the cache.
    Vector once(const float* at) const {
        __builtin_prefetch(at + prefetch_distance);
        return near(at, 0);
    }

    void store(float* at, Vector value) const {
        __builtin_prefetch(at + prefetch_distance, 1);
        Masked ? Simd::store(at, value, mask) : Simd::store(at, value);
    }
};

// Returns the sum of the row's squared residuals. Vectors are aligned in `next`, and masked at both ends.
template <class Simd>
float sweep_row(const Fields<const float>& fields, const View<float, 3>& next, float omega, long i, long j,
                const Box& box) {
    constexpr long width = sizeof(typename Simd::Vector) / sizeof(float);
    const Cursor cursor(fields, next, i, j, 0);
    const float* unseen_row = &fields.p(i + 1, j + 1, 0);
    typename Simd::Vector squares{};
    const auto relax = [&](const auto& memory, long k) {
        __builtin_prefetch(unseen_row + k + prefetch_distance);
        const auto residual = cursor.relax(memory, omega, k);
        squares += residual * residual;
    };

    const long lead = reinterpret_cast<std::uintptr_t>(&next(i, j, box.k_begin)) / sizeof(float) % width;
    long k = box.k_begin - lead;
    relax(VectorMemory<Simd, true>{Simd::lanes(lead, box.k_end - k)}, k);
    for (k += width; k + width <= box.k_end; k += width) relax(VectorMemory<Simd, false>{}, k);
    if (k < box.k_end) relax(VectorMemory<Simd, true>{Simd::lanes(0, box.k_end - k)}, k);

    float sum = 0;
    for (long lane = 0; lane < width; lane++) sum += squares[lane];
    return sum;
}

// The views are copies, which tells the compiler that no vector store changes their strides.
template <class Simd>
[[gnu::flatten]] double sweep(const Fields<const float> fields, const View<float, 3> next, float omega,
                              const Box box) {
    double gosa = 0;
    for (long band = box.j_begin; band < box.j_end; band += band_rows)
        for (long i = box.i_begin; i < box.i_end; i++)
            for (long j = band; j < band + band_rows && j < box.j_end; j++)
                gosa += sweep_row<Simd>(fields, next, omega, i, j, box);
    return gosa;
}

}  // namespace himeno
