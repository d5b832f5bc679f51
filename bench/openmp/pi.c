/* The Gregory series. Each turn prints its seconds and its result. */
#include "timing.h"

int main(int argc, char** argv) {
    start_up();
    for (int turn = 0; turn < turns_in(argc, argv); turn++) {
        const double since = omp_get_wtime();
        float answer = 0.0F;
        int i, n = 500000000; /* 4 * i must fit an int. */
#pragma omp parallel for reduction(+ : answer)
        for (i = 0; i < n; i++) answer += 4.0 / (4 * i + 1) - 4.0 / (4 * i + 3);
        report(since, answer);
    }
}
