#pragma once

#include "fields.hpp"

namespace himeno {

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
    // The order of operations is that of jacobi.c, so the bits are the same.
    template <class Memory>
    HIMENO_DEVICE auto relax(const Memory& memory, float omega, long k) const {
        // The coefficients come from furthest away, so all of them are asked for before any is needed.
        const auto read = [&](const float* first, long stride, long n) {
            return memory.once(first + n * stride + k);
        };
        const long da = fields_.a.stride[0], db = fields_.b.stride[0], dc = fields_.c.stride[0];
        const auto a0 = read(a_, da, 0), a1 = read(a_, da, 1), a2 = read(a_, da, 2), a3 = read(a_, da, 3);
        const auto b0 = read(b_, db, 0), b1 = read(b_, db, 1), b2 = read(b_, db, 2);
        const auto c0 = read(c_, dc, 0), c1 = read(c_, dc, 1), c2 = read(c_, dc, 2);
        const auto bnd = memory.once(bnd_ + k), wrk = memory.once(wrk_ + k);

        const auto p = [&](long di, long dj, long dk) {
            return memory.near(p_ + di * fields_.p.stride[0] + dj * fields_.p.stride[1] + k, dk);
        };
        const auto centre = p(0, 0, 0);
        // clang-format off
        const auto sum = a0 * p(1, 0, 0) + a1 * p(0, 1, 0) + a2 * p(0, 0, 1)
                       + b0 * (p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0))
                       + b1 * (p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1))
                       + b2 * (p(1, 0, 1) - p(-1, 0, 1) - p(1, 0, -1) + p(-1, 0, -1))
                       + c0 * p(-1, 0, 0) + c1 * p(0, -1, 0) + c2 * p(0, 0, -1)
                       + wrk;
        // clang-format on
        const auto residual = (sum * a3 - centre) * bnd;
        memory.store(next_ + k, centre + omega * residual);
        return residual;
    }

private:
    const Fields<const float>& fields_;
    const float *p_, *a_, *b_, *c_, *bnd_, *wrk_;
    float* next_;
};

}  // namespace himeno
