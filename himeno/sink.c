#include <stdio.h>

/// KERNEL sink_c
/// > HimenoSink
/// @cpu
void sink_c(const double* gosa) { printf("gosa = %e\n", *gosa); }
