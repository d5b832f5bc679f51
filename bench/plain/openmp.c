/* The peer of the graphs in this folder: their kernels in OpenMP loops, on aligned rows in huge pages.
 *   cc -O3 -march=native -ffp-contract=off -fopenmp openmp.c -o openmp && ./openmp plate 8192 100 */

#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

/* NOLINTBEGIN(bugprone-suspicious-include): the compiler may inline the kernels, as it would the programmer's own. */
#include "ends.c"
#include "heat.c"
#include "image.c"
/* NOLINTEND(bugprone-suspicious-include) */

enum { LINE = 64, HUGE_PAGE = 2 << 20, STAGGER = 17 * 4096 + 320 };

typedef void Stage(const float*, const long*, float*, const long*, long, long, long, long);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Zeros, which start after a margin. The two arrays of a sweep would fight over cache sets without a stagger. */
static void* allocate(size_t bytes, size_t margin, size_t which) {
    const size_t size = (bytes + 2 * margin + STAGGER + HUGE_PAGE) / HUGE_PAGE * HUGE_PAGE;
    char* memory = aligned_alloc(HUGE_PAGE, size);
    if (memory == NULL) abort();
    madvise(memory, size, MADV_HUGEPAGE);
#pragma omp parallel for
    for (size_t page = 0; page < size; page += HUGE_PAGE) memset(memory + page, 0, HUGE_PAGE);
    return memory + margin + which * STAGGER;
}

/* Two squares, each with zeros all round it. */
typedef struct {
    float* points[2];
    long stride[2];
} Plates;

static Plates allocate_plates(long n) {
    Plates plates = {.stride = {n + LINE / (long)sizeof(float), 1}};
    const size_t row = plates.stride[0] * sizeof(float);
    for (int which = 0; which < 2; which++) plates.points[which] = allocate(n * row, 2 * row, which);
    return plates;
}

static void fill_plate(float* points, const long* stride, long n, long firing) {
#pragma omp parallel for
    for (long y = 0; y < n; y++) noise_plate(points, stride, firing, y, y + 1, 0, n);
}

static void check_plate(const float* points, const long* stride, long n) {
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long y = 0; y < n; y++) checksum_plate(points, stride, &sum, y, y + 1, 0, n);
    print_checksum(&sum);
}

/* These return the seconds of the work that the benchmark compares. */

static double run_plate(long n, long steps) {
    const Plates u = allocate_plates(n);
    for (int which = 0; which < 2; which++) fill_plate(u.points[which], u.stride, n, 0);
    const double start = now();
    for (long step = 0; step < steps; step++)
#pragma omp parallel for
        for (long y = 1; y < n - 1; y++)
            heat_plate(u.points[step % 2], u.stride, u.points[1 - step % 2], u.stride, y, y + 1, 1, n - 1);
    const double seconds = now() - start;
    check_plate(u.points[steps % 2], u.stride, n);
    return seconds;
}

static double run_cube(long n, long steps) {
    const long stride[] = {n * n + LINE, n, 1};
    double* u[2];
    for (int which = 0; which < 2; which++) {
        u[which] = allocate(n * stride[0] * sizeof(double), 0, which);
#pragma omp parallel for
        for (long z = 0; z < n; z++) noise_cube(u[which], stride, z, z + 1, 0, n, 0, n);
    }
    const double start = now();
    for (long step = 0; step < steps; step++)
#pragma omp parallel for
        for (long z = 1; z < n - 1; z++)
            heat_cube(u[step % 2], stride, u[1 - step % 2], stride, z, z + 1, 1, n - 1, 1, n - 1);
    const double seconds = now() - start;

    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long z = 0; z < n; z++) checksum_cube(u[steps % 2], stride, &sum, z, z + 1, 0, n, 0, n);
    print_checksum(&sum);
    return seconds;
}

static double run_image(long n, long images) {
    Stage* const stages[] = {levels, blur, gradient, contrast, threshold};
    const int count = sizeof stages / sizeof *stages;
    const Plates image = allocate_plates(n);
    double seconds = 0;
    for (long index = 0; index < images; index++) {
        fill_plate(image.points[0], image.stride, n, index);
        const double start = now();
        for (int stage = 0; stage < count; stage++)
#pragma omp parallel for
            for (long y = 0; y < n; y++)
                stages[stage](image.points[stage % 2], image.stride, image.points[1 - stage % 2],
                              image.stride, y, y + 1, 0, n);
        seconds += now() - start;
        check_plate(image.points[count % 2], image.stride, n);
    }
    return seconds;
}

int main(int argc, char** argv) {
    const struct {
        const char* name;
        double (*run)(long n, long count);
    } works[] = {{"plate", run_plate}, {"cube", run_cube}, {"image", run_image}};
    for (size_t work = 0; argc == 4 && work < sizeof works / sizeof *works; work++) {
        if (strcmp(argv[1], works[work].name) != 0) continue;
        const double start = now();
        printf("seconds = %g\n", works[work].run(strtol(argv[2], NULL, 10), strtol(argv[3], NULL, 10)));
        printf("run_seconds = %g\n", now() - start);
        return 0;
    }
    fputs("usage: openmp plate|cube|image SIDE COUNT\n", stderr);
    return 2;
}
