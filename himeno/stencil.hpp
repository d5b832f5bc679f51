#pragma once

#include "fields.hpp"

namespace himeno {

template <class Value>
struct Coefficients {
    Value a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk;
};

// Deduced, since gcc warns where a vector type is named as a template argument.
template <class Value, class... Others>
Coefficients(Value, Others...) -> Coefficients<Value>;

// p(di, dj, dk) is the pressure at that distance from the point.
// The order of operations is that of jacobi.c, so the bits are the same.
template <class Value, class Pressure>
HIMENO_DEVICE Value residual_at(const Coefficients<Value>& coefficients, const Pressure& p) {
    const auto& [a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk] = coefficients;
    // clang-format off
    const Value sum = a0 * p(1, 0, 0) + a1 * p(0, 1, 0) + a2 * p(0, 0, 1)
                    + b0 * (p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0))
                    + b1 * (p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1))
                    + b2 * (p(1, 0, 1) - p(-1, 0, 1) - p(1, 0, -1) + p(-1, 0, -1))
                    + c0 * p(-1, 0, 0) + c1 * p(0, -1, 0) + c2 * p(0, 0, -1)
                    + wrk;
    // clang-format on
    return (sum * a3 - p(0, 0, 0)) * bnd;
}

// One place in every array of a sweep. The vector and CUDA kernels differ in how they move it over a box,
// and in the Memory that it reads and writes with:
//
//     near(at, dk)      reads the pressure dk points along the row, which neighbours read too
//     once(at)          reads a coefficient, which nothing else in the sweep reads
//     store(at, value)  writes the next pressure
//
// A value is one float, or a vector of them along k.
class Cursor {
public:
    HIMENO_DEVICE Cursor(const Fields<const float>& fields, const View<float, 3>& next, long i, long j,
                         long k)
        : fields_(fields),
          p_(&fields.p(i, j, k)),
          a_(&fields.a(0, i, j, k)),
          b_(&fields.b(0, i, j, k)),
          c_(&fields.c(0, i, j, k)),
          bnd_(&fields.bnd(i, j, k)),
          wrk_(&fields.wrk(i, j, k)),
          next_(&next(i, j, k)) {}

    // Writes the next pressure k points further along the row, and returns the residual there.
    template <class Memory>
    HIMENO_DEVICE auto relax(const Memory& memory, float omega, long k) const {
        // The coefficients come from furthest away, so all of them are asked for before any is needed.
        const auto read = [&](const float* first, long stride, long n) {
            return memory.once(first + n * stride + k);
        };
        const long da = fields_.a.stride[0], db = fields_.b.stride[0], dc = fields_.c.stride[0];
        const Coefficients coefficients{read(a_, da, 0), read(a_, da, 1),       read(a_, da, 2),
                                        read(a_, da, 3), read(b_, db, 0),       read(b_, db, 1),
                                        read(b_, db, 2), read(c_, dc, 0),       read(c_, dc, 1),
                                        read(c_, dc, 2), memory.once(bnd_ + k), memory.once(wrk_ + k)};

        const auto p = [&](long di, long dj, long dk) {
            return memory.near(p_ + di * fields_.p.stride[0] + dj * fields_.p.stride[1] + k, dk);
        };
        const auto centre = p(0, 0, 0);
        const auto residual = residual_at(coefficients, p);
        memory.store(next_ + k, centre + omega * residual);
        return residual;
    }

private:
    const Fields<const float>& fields_;
    const float *p_, *a_, *b_, *c_, *bnd_, *wrk_;
    float* next_;
};

}  // namespace himeno
