#pragma once
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __UDOP_CC__
#include <udop/offload.h>
#endif

/* The GPU's start-up is left out, as it is in the paper of Ohshima, Hirasawa and Honda. */
static inline void start_up(void) {
#ifdef __UDOP_CC__
    udop_offload_start();
#endif
}

static inline int turns_in(int argc, char** argv) { return argc > 1 ? atoi(argv[1]) : 3; }

static inline void report(double since, double result) {
    printf("%.6f %.7g\n", omp_get_wtime() - since, result);
}
