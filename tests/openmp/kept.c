/* The comment before each region is a part of the reason why it must stay on the CPU. */
#include <omp.h>
#include <stdlib.h>

#include "show.h"

enum { N = 100 };
static double a[N], b[N], *rows[N];

static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

static void races(void) {
    double shared;
    /* change and read 'shared' */
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        shared = a[i];
        b[i] = shared;
    }
    /* iterations race */
#pragma omp parallel for
    for (int i = 1; i < N; i++) a[i] = a[i - 1] + 1;
        /* iterations race */
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) b[j] += a[i];
}

static int number;
#pragma omp threadprivate(number)

static void copies(int first) {
    int *whole = calloc(N, sizeof(int)), *shifted = whole - first + 1;
    /* moves pointers to int backwards */
#pragma omp parallel for
    for (int i = first; i < first + 10; i++) shifted[i] = i;
        /* 'mine', which may differ */
#pragma omp parallel
    {
        const int mine = number;
#pragma omp for
        for (int i = 0; i < N; i++) b[i] += mine;
    }
    /* 'group', which may differ */
#pragma omp parallel
    {
        int group = 0;
        for (; group < N; group++)
            if (group == omp_get_thread_num()) break;
#pragma omp for
        for (int i = 0; i < N; i++) b[i] += group >= 0;
    }
    /* its own copy of 'kept' */
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double kept = 3;
        /* lies within */
#pragma omp parallel for private(kept)
        for (int j = 0; j < 1; j++) a[i] = kept = 7;
        b[i] += kept;
    }
}

int main(int argc, char** argv) {
    (void)argv;
    if (argc > 1) races();
    copies(100);
    int is_first = 1;
    long double wide = 0;
    /* input or output */
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        if (i == 3) printf("three\n");
            /* calls itself */
#pragma omp parallel for
    for (int i = 0; i < N; i++) a[i] = factorial(i % 5);
        /* stores a pointer */
#pragma omp parallel for
    for (int i = 0; i < N; i++) rows[i] = &a[N - 1 - i];
        /* depend on their thread */
#pragma omp parallel for
    for (int i = 0; i < N; i++) b[i] = omp_get_thread_num() >= 0;
        /* carries 'is_first' */
#pragma omp parallel for firstprivate(is_first)
    for (int i = 0; i < N; i++) {
        b[i] += is_first < 2;
        is_first = 0;
    }
    /* long double */
#pragma omp parallel for reduction(+ : wide)
    for (int i = 0; i < N; i++) wide += *rows[i];
        /* 'critical' inside */
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp critical
        b[a[i] > 2] += 1;
    }
    /* 'scratch', which may differ */
#pragma omp parallel
    {
        double* scratch = malloc(2 * sizeof(double));
#pragma omp for
        for (int i = 0; i < N; i++) {
            scratch[i % 2] = a[i];
            b[i] += scratch[i % 2];
        }
        free(scratch);
    }
    /* no 'for' or 'sections' */
#pragma omp parallel
    for (int i = omp_get_thread_num(); i < N; i += omp_get_num_threads()) b[i] += 1;
    show("b", b, N);
    printf("%Lg\n", wide);
}
