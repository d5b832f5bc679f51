#include <stdlib.h>

#include "show.h"

enum { N = 40 };
static double a[N * N], b[N * N], c[N * N], square[N][N];

static void multiply(int n) {
    int i, j, k;
#pragma omp parallel for private(j, k)
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            for (k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* The inner loop is independent only if the arrays are apart. */
static void shift(double* to, const double* from, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        const int row = i * n;
        for (int j = 1; j < n; j++) to[row + j] = from[row + j - 1] + 1;
    }
}

/* The middle loop is independent only if its rows do not overlap. */
static void overlap(double* to, int pitch) {
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 10; j++)
            for (int k = 0; k < 20; k++) to[i * 400 + j * pitch + k] = to[i * 400 + j * pitch + k] / 2 + j;
}

static void dependent(void) {
    double carried;
#pragma omp parallel for private(carried)
    for (int i = 0; i < N; i++) {
        for (int j = 1; j < N; j++) square[i][j] = square[i][j - 1] / 2 + a[j];
        carried = i;
        for (int j = 0; j < N; j++) {
            square[i][j] += carried;
            carried = b[j];
        }
        for (int j = 0; j < N; j++) square[i][j / 2] = square[i][j / 2] / 2 + j;
        for (int j = 0; j < N; j++) {
            if (a[j] > 15) break;
            square[i][j] += 1;
        }
    }
}

static void by_warps(int n) {
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) {
        double sum = 1;
        int positive = 0;
        c[i] += 1;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j <= i; j++) {
            sum += a[i * n + j];
            positive += a[i * n + j] > 0;
        }
        for (int j = i; j < n; j++) square[i][j] += sum + positive + c[i];
        total += sum;
    }
    printf("%g\n", total);
}

static void nested(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp parallel for
        for (int j = 0; j < N; j++) b[i * N + j * 7 % N] += i - j;
    }
}

int main(void) {
    const long size = (long)N * N;
    fill(a, size);
    fill(b, size);
    multiply(N);
    show("product", c, size);
    shift(b, a, N);
    shift(a, a, N);
    overlap(b, 20);
    overlap(c, 7);
    dependent();
    by_warps(N);
    nested();
    show("a", a, size);
    show("b", b, size);
    show("c", c, size);
    show("square", &square[0][0], size);
}
