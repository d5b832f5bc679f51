/* Himeno as a whole OpenMP program. `himeno N SWEEPS` prints the seconds and the residual after its first and its last sweep. */
#include <stdlib.h>

#include "timing.h"

struct fields {
    float *a[4], *b[3], *c[3], *bnd, *wrk;
};

static float* field(long points, float value) {
    float* values = malloc(points * sizeof(float));
    for (long point = 0; point < points; point++) values[point] = value;
    return values;
}

static double sweep(int n, const struct fields* f, const float* p, float* next) {
    const long dj = 2L * n, di = n * dj;
    const float omega = 0.8F;
    double gosa = 0;
#pragma omp parallel for reduction(+ : gosa)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1; k < 2 * n - 1; k++) {
                const long at = i * di + j * dj + k;
                const float* x = p + at;
                const float sum = f->a[0][at] * x[di] + f->a[1][at] * x[dj] + f->a[2][at] * x[1] +
                                  f->b[0][at] * (x[di + dj] - x[di - dj] - x[dj - di] + x[-di - dj]) +
                                  f->b[1][at] * (x[dj + 1] - x[1 - dj] - x[dj - 1] + x[-dj - 1]) +
                                  f->b[2][at] * (x[di + 1] - x[1 - di] - x[di - 1] + x[-di - 1]) +
                                  f->c[0][at] * x[-di] + f->c[1][at] * x[-dj] + f->c[2][at] * x[-1] +
                                  f->wrk[at];
                const float residual = (sum * f->a[3][at] - x[0]) * f->bnd[at];
                gosa += residual * residual;
                next[at] = x[0] + omega * residual;
            }
    return gosa;
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const int n = atoi(argv[1]), sweeps = atoi(argv[2]);
    const long plane = 2L * n * n, points = n * plane;
    struct fields f = {.bnd = field(points, 1), .wrk = field(points, 0)};
    for (int m = 0; m < 3; m++) {
        f.a[m] = field(points, 1);
        f.b[m] = field(points, 0);
        f.c[m] = field(points, 1);
    }
    f.a[3] = field(points, 1.0F / 6);
    float *p = field(points, 0), *next = field(points, 0);
    for (long at = 0; at < points; at++) {
        const long i = at / plane;
        p[at] = next[at] = (float)(i * i) / (float)((n - 1) * (n - 1));
    }

    start_up();
    const double since = omp_get_wtime();
    double gosa = 0;
    for (int done = 0; done < sweeps; done++) {
        gosa = sweep(n, &f, p, next);
        float* old = p;
        p = next;
        next = old;
        if (done == 0) report(since, gosa);
    }
    report(since, gosa);
}
