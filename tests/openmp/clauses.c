#include <float.h>
#include <math.h>
#include <omp.h>

#include "show.h"

enum { N = 1000 };
static double a[N], b[N];

static void loop_forms(int n, int step) {
    int i, last = 0;
    double square = 0, shift = 2.5;
#pragma omp parallel for lastprivate(i, last, square) firstprivate(shift)
    for (i = 3; n - 1 >= i; i = i + step) {
        last = 2 * i;
        square = a[i] * a[i];
        a[i] += shift;
    }
    printf("%d %d %g\n", i, last, square);
#pragma omp parallel for schedule(static, 3)
    for (unsigned u = n - 1; u > 0; u--) b[u] = u;
#pragma omp parallel for
    for (long k = n - 2; k >= 0; k -= 3) {
        if (k % 2 == 0) continue;
        b[k] *= -1;
    }
#pragma omp parallel for
    for (double* p = a + 1; p < a + n; p += 2) *p += (double)(p - a);
#pragma omp parallel for if (n > 10)
    for (i = 0; i != n; ++i) a[i] += 1;
#pragma omp parallel for
    for (i = n; i < 5; i++) a[i] = 0;
    show("a", a, N);
    show("b", b, N);
}

static void reductions(void) {
    double sum = 1, least = DBL_MAX, product = 2;
    float most = -INFINITY;
    long difference = 7, counts[5] = {1, 2, 3, 4, 5};
    unsigned both = ~0U, either = 0, odd = 0;
    char all = 1, any = 0;
#pragma omp parallel for reduction(+ : sum, counts[ : 5]) reduction(min : least) reduction(max : most) \
    reduction(* : product) reduction(- : difference) reduction(& : both) reduction(| : either)         \
    reduction(^ : odd) reduction(&& : all) reduction(|| : any)
    for (int i = 0; i < N; i++) {
        sum += a[i];
        if (a[i] < least) least = a[i];
        most = fmaxf(most, (float)-b[i] - 2000);
        product *= i % 100 == 0 ? 2 : 1;
        difference -= i;
        both &= i | 6;
        either |= 1U << i % 20;
        odd ^= i * 77;
        all = (char)(all && a[i] < 1e6);
        any = (char)(any || i == 777);
        counts[i * i % 5]++;
    }
    printf("%g %g %g %g %ld %u %u %u %d %d %ld %ld\n", sum, least, most, product, difference, both, either,
           odd, all, any, counts[1], counts[4]);
}

static void atomics(void) {
    int bins[4] = {0}, next = 0, found = 0, seen[N] = {0};
    double total = 0;
    unsigned long bits = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int ticket;
#pragma omp atomic
        bins[i % 3]++;
#pragma omp atomic
        total -= 0.5;
#pragma omp atomic
        bits |= 1UL << i % 40;
#pragma omp atomic capture
        ticket = next++;
        seen[ticket] = 1;
        if (i == 5) found = 1;
    }
    printf("%d %d %g %lu %d %d %d\n", bins[0], bins[2], total, bits, seen[0] + seen[N - 1], next, found);
}

static void orphan(double* values, double factor) {
#pragma omp for
    for (int i = 0; i < N; i++) values[i] *= factor;
}

static void teams(void) {
    double norm = 0, total = 0, largest = 0;
    int threads = 0;
#pragma omp parallel default(none) shared(a, b, norm, total, largest, threads)
    {
        double part = 0, own_largest = 0, *from = a, *to = b;
#pragma omp atomic
        threads++;
        for (int round = 0; round < 3; round++) {
#pragma omp single
            norm = from[7] = 0;
#pragma omp for reduction(+ : norm)
            for (int i = 1; i < N; i++) norm += to[i] = from[i - 1] + round;
#pragma omp master
            printf("norm %g %g\n", norm, to[9]);
#pragma omp barrier
            double* swap = from;
            from = to;
            to = swap;
        }
#pragma omp for nowait
        for (int i = 0; i < N; i++) {
            part += a[i];
            own_largest = own_largest > b[i] ? own_largest : b[i];
        }
#pragma omp critical
        {
            total += part;
            largest = fmax(largest, own_largest);
        }
    }
    printf("%g %g %d\n", total, largest, threads == omp_get_max_threads());
#pragma omp parallel
    orphan(a, 3);
    show("a", a, N);
}

static double own_part;

static void private_copies(void) {
    register double merge = 0;
    int bad = 0, i, j;
#pragma omp parallel private(own_part) reduction(|| : bad) reduction(+ : merge)
    {
        own_part = 0;
#pragma omp for
        for (i = 0; i < N; i++) {
            own_part = own_part + a[i] - b[i] + 1;
            if (i == 900) bad = 1;
        }
#pragma omp flush
        merge += own_part;
    }
#pragma omp parallel for simd collapse(2) reduction(+ : merge)
    for (i = 0; i < 10; i++)
        for (j = 0; j < 20; j++) merge += i * j;
    printf("%g %d %d %d\n", merge, bad, i, j);
#pragma omp parallel for
    for (i = 0; i < N; i++) switch (i % 3) {
            case 0:
                b[i] = 0;
                const double twice = 2 * a[i];
                b[i] += twice;
                break;
            default:
                b[i] += 1;
        }
}

static void sections(void) {
    double first = 0, second = 0;
#pragma omp parallel sections
    {
#pragma omp section
        for (int i = 0; i < N; i++) first += a[i];
#pragma omp section
        {
#pragma omp parallel for reduction(+ : second)
            for (int i = 0; i < N; i++) second += b[i];
        }
    }
    printf("%g %g\n", first, second);
}

int main(void) {
    fill(a, N);
    loop_forms(N, 4);
    reductions();
    atomics();
    teams();
    private_copies();
    sections();
}
