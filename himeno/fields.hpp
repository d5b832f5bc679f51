#pragma once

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

// Sets one point of the standard problem. Its pressure rises from 0 to 1 with the square of i.
HIMENO_DEVICE inline void initialise(const Fields<float>& f, long i, long j, long k) {
    const long last = f.p.extent[0] - 1;
    f.p(i, j, k) = static_cast<float>(i * i) / static_cast<float>(last * last);
    for (int n = 0; n < 3; n++) {
        f.a(n, i, j, k) = 1;
        f.b(n, i, j, k) = 0;
        f.c(n, i, j, k) = 1;
    }
    f.a(3, i, j, k) = 1.0F / 6;
    f.bnd(i, j, k) = 1;
    f.wrk(i, j, k) = 0;
}

}  // namespace himeno
