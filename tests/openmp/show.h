#pragma once
#include <stdio.h>

/* A sum in which every element has a weight of its own. */
static inline void show(const char* name, const double* values, long count) {
    double sum = 0;
    for (long i = 0; i < count; i++) sum += values[i] * (double)(i % 13 + 1);
    printf("%s %.10g\n", name, sum);
}

static inline void fill(double* values, long count) {
    for (long i = 0; i < count; i++) values[i] = (double)(i * 7 % 23) - 5;
}
