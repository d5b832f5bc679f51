/* The triple loop. Each turn prints its seconds, with the copies both ways, and its result. */
#include "timing.h"

#define N 1024
float a[N * N], b[N * N], c[N * N];

int main(int argc, char** argv) {
    int i, j, k;
    start_up();
    for (int turn = 0; turn < turns_in(argc, argv); turn++) {
        for (i = 0; i < N * N; i++) {
            a[i] = (float)(i % 7);
            b[i] = (float)(i % 11);
            c[i] = 0;
        }
        const double since = omp_get_wtime();
#pragma omp parallel for private(j, k)
        for (i = 0; i < N; i++)
            for (j = 0; j < N; j++)
                for (k = 0; k < N; k++) c[i * N + j] += a[i * N + k] * b[k * N + j];
        const double trace = c[0] + c[N * N / 3] + c[N * N - 1];
        report(since, trace);
    }
}
