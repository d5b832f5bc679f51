#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "show.h"

enum Kind { PLAIN = 1, DOUBLED };
typedef struct {
    double x, y;
} Point;
struct grid {
    int rows, columns;
    double** row;
    Point origin;
};
struct node {
    double value;
    struct node* next;
};

enum { N = 64 };
static double first[N], second[N], gain = 1.5;
static const double weights[3] = {0.25, 0.5, 0.25};

void smooth_elsewhere(double* to, const double* from, int n);

static void add(double* to, const double* from, long n) {
#pragma omp parallel for
    for (long i = 0; i < n; i++) to[i] += from[i];
}

static void count_from_the_end(double* end, int n) {
#pragma omp parallel for
    for (int i = 1; i <= n; i++) end[-i] += i;
}

static void count_from_one(double* v, int n) {
#pragma omp parallel for
    for (int i = 1; i <= n; i++) v[i] += i;
}

static void extents(void) {
    double on_stack[N],
        *heap = malloc(sizeof first),
        *mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fill(on_stack, N);
    fill(heap, N);
    const struct {
        double* to;
    } holder = {heap}, *via = &holder;
    add(via->to, on_stack, N);
    add(first, on_stack, N);
    add(heap + 40, heap + 3, 20);
    add(heap, heap, N);
    add(mapped, heap, N);
    add(on_stack + 1, first, N - 1);
    count_from_the_end(first + N, N);
    count_from_the_end(second + N, N);
    count_from_the_end(heap + N, N);
    count_from_one(heap - 1, N);
    smooth_elsewhere(second, first, N);
    double* const longer = realloc(heap, 100 * sizeof first);
    if (longer == NULL) abort();
    memset(longer + N, 0, 99 * sizeof first);
    add(longer + 90L * N, longer, N);
    show("stack", on_stack, N);
    show("heap", longer, 100L * N);
    show("mapped", mapped, N);
    show("first", first, N);
    show("second", second, N);
    free(longer);
}

static double weigh(const double* centre) {
    return gain * (weights[0] * centre[-1] + weights[1] * centre[0] + weights[2] * centre[1]);
}

static Point moved(Point point, enum Kind kind, double* length) {
    const Point result = {.y = point.x, .x = point.y * kind};
    *length = sqrt((float)(result.x * result.x)) + sizeof 'a'; /* NOLINT: C++ would differ in both. */
    return result;
}

static void structures(void) {
    struct grid grid = {5, N, (double**)calloc(5, sizeof(double*)), {1, 2}};
    struct node nodes[N];
    for (int i = 0; i < grid.rows; i++) fill(grid.row[i] = malloc(sizeof first), N);
    for (int i = 0; i < N; i++) nodes[i] = (struct node){i, i % 8 == 7 ? NULL : &nodes[i + 1]};
    for (int round = 0; round < 2; round++) {
#pragma omp parallel for
        for (int i = 0; i < grid.rows; i++)
            for (int j = 1; j < grid.columns - 1; j++) {
                double new, *class = (void*)grid.row[i];
                class[j] += weigh(first + j) + moved(grid.origin, DOUBLED, &new).x;
                class[j] -= new;
            }
        double* top = grid.row[0];
        grid.row[0] = grid.row[4];
        grid.row[4] = top;
        top[5] += gain++;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i += 8)
        for (struct node* node = &nodes[i]; node->next != NULL; node = node->next)
            node->next->value += node->value;
    for (int i = 0; i < grid.rows; i++) show("row", grid.row[i], N);
    printf("%g %d\n", nodes[N - 1].value, nodes[3].next == &nodes[4]);
}

static void transpose(int rows, int columns, double to[columns][rows], double from[rows][columns]) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) to[j][i] = from[i][j];
}

/* Each kind of access between two loops must see the first one's work, and be seen by the second. */
static void host_in_between(int n) {
    double varying[n][3], turned[3][n], copy[N], *alias = first;
    fill(&varying[0][0], 3L * n);
    transpose(n, 3, turned, varying);
    show("turned", &turned[0][0], 3L * n);
    FILE* file = tmpfile();
    for (int round = 0; first[2] < 1e4; round++) {
        add(first, second, N);
        switch (round % 4) {
            case 0:
                alias[1] = first[2] / 2;
                break;
            case 1:
                memcpy(copy, first, sizeof copy);
                add(second, copy, N);
                break;
            case 2:
                fwrite(first, sizeof first, 1, file);
                break;
            default:
                if (fseek(file, 0, SEEK_SET) != 0 || fread(second, sizeof second, 1, file) != 1 ||
                    fseek(file, 0, SEEK_END) != 0)
                    abort();
        }
        printf("%g\n", first[1]);
    }
    show("first", first, N);
}

int main(void) {
    fill(first, N);
    extents();
    structures();
    host_in_between(10);
}
