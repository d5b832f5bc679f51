#include <stdio.h>

/// UDOP CountIterations
/// Inside a loop: how many iterations it has begun.
/// - int64 count
/// PURE

/// KERNEL count_iterations
/// > CountIterations
/// @cpu
void count_iterations(long* count, long iteration) { *count = iteration + 1; }

/// UDOP PrintReport
/// + int64  iterations
/// + double residual
/// + double error

/// KERNEL print_report
/// > PrintReport
/// @cpu
void print_report(const long* iterations, const double* residual, const double* error) {
    printf("iterations = %ld\nresidual = %.3e\nerror = %.3e\n", *iterations, *residual, *error);
}
