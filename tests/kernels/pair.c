#include <stdint.h>
#include <string.h>

typedef struct {
    const int32_t* data;
    long stride;
} Field;

typedef struct {
    Field u, v, weight;
    long height, width, iteration;
    int has_border, is_clamped, is_mirrored, is_zero;
} Start;

static int32_t at(Field field, long y, long x) { return field.data[y * field.stride + x]; }

static long clamp(long position, long extent) {
    return position < 0 ? 0 : position < extent ? position : extent - 1;
}

static int is_rim(const Start* start, long y, long x) {
    return start->has_border && (y == 0 || x == 0 || y == start->height - 1 || x == start->width - 1);
}

static int32_t v_after(const Start* start, long steps, long y, long x);

static int32_t u_after(const Start* start, long steps, long y, long x) {
    if (steps == 0 || is_rim(start, y, x)) return at(start->u, y, x);
    const long row = clamp(y, start->height), column = clamp(x, start->width);
    if (start->is_zero && (row != y || column != x)) return 0;
    if (start->is_clamped) y = row, x = column;
    if (start->is_mirrored) y = 2 * row - y, x = 2 * column - x;
    const long before = steps - 1;
    const long near = u_after(start, before, y - 1, x) + 2L * u_after(start, before, y, x - 1) +
                      3L * u_after(start, before, y + 1, x + 1);
    const long sum = at(start->weight, y, x) * near + v_after(start, before, y, x);
    return (int32_t)((sum + start->iteration + before) % 1009);
}

static int32_t v_after(const Start* start, long steps, long y, long x) {
    if (steps == 0) return at(start->v, y, x);
    return (u_after(start, steps - 1, y, x) + 7 * v_after(start, steps - 1, y, x)) % 1009;
}

/// KERNEL pair_c
/// > Pair
/// @cpu
/// STEPS 3
int pair_c(const int32_t* u, const long* u_stride, const int32_t* v, const long* v_stride,
           const int32_t* weight, const long* weight_stride, int32_t* next_u, const long* next_u_stride,
           int32_t* next_v, const long* next_v_stride, int64_t* total, const char* edge, int refused,
           long iteration, long steps, long H, long W, long H_begin, long H_end, long W_begin, long W_end) {
    const Start start = {.u = {u, u_stride[0]},
                         .v = {v, v_stride[0]},
                         .weight = {weight, weight_stride[0]},
                         .height = H,
                         .width = W,
                         .iteration = iteration,
                         .has_border = strcmp(edge, "border") == 0,
                         .is_clamped = strcmp(edge, "clamp") == 0,
                         .is_mirrored = strcmp(edge, "mirror") == 0,
                         .is_zero = strcmp(edge, "zero") == 0};
    for (long y = H_begin; y < H_end; y++) {
        for (long x = W_begin; x < W_end; x++) {
            *total += next_u[y * next_u_stride[0] + x] = u_after(&start, steps, y, x);
            next_v[y * next_v_stride[0] + x] = v_after(&start, steps, y, x);
        }
    }
    return steps == refused ? -1 : 0;
}
