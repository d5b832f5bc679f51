static void smooth(double* to, const double* from, int n) {
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++) to[i] += from[i - 1] + from[i + 1];
}

void smooth_elsewhere(double* to, const double* from, int n) { smooth(to, from, n); }
