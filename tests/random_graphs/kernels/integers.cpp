// Integers wrap, and every weight is odd, so a wrong point anywhere shows in all that follows from it.
#include <cstdint>
#include <cstdio>

#include "udop/kernel.h"

using std::uint32_t;
using udop::View;

template <class Visitor>
void each(long y_begin, long y_end, long x_begin, long x_end, Visitor visit) {
    for (long y = y_begin; y < y_end; y++)
        for (long x = x_begin; x < x_end; x++) visit(y, x);
}

inline uint32_t stir(uint32_t value) {
    value *= 2654435761U;
    return value ^ value >> 15;
}

inline uint32_t hash(long y, long x, long salt) { return stir(y * 7919 + x * 31 + salt * 104729); }

/// UDOP Noise
/// TYPE T = uint8|uint32
/// - T[H][W] out
/// PARAM int salt
/// SPLIT H W
/// KERNEL noise
/// > Noise
/// @cpu
template <class T>
void noise(View<T, 2> out, char* label, int salt, long firing, long iteration, long H_begin, long H_end,
           long W_begin, long W_end) {
    std::snprintf(label, UDOP_LABEL_SIZE, "noise%d.%ld", salt, firing);
    each(H_begin, H_end, W_begin, W_end,
         [&](long y, long x) { out(y, x) = hash(y, x, salt + firing + 100 * iteration); });
}

/// UDOP Ragged
/// Tokens of 0 to 7 rows.
/// TYPE T = uint8|uint32
/// - T[H][W] out
/// PARAM int salt
/// PARAM int64 tokens
/// STREAM
/// KERNEL ragged
/// > Ragged
/// @cpu
/// SHAPE ragged_shape
template <class T>
void ragged(View<T, 2> out, char* label, int salt, long firing, long H, long W) {
    noise(out, label, salt, firing, 0, 0, H, 0, W);
}
int ragged_shape(long* H, int salt, long tokens, long firing) {
    *H = hash(0, 0, salt + firing) % 8;
    return firing < tokens ? 0 : UDOP_END;
}

/// UDOP Scramble
/// TYPE T = uint8|uint32
/// + T[H][W] in
/// - T[H][W] out
/// PARAM int salt
/// PURE
/// KERNEL scramble
/// > Scramble
/// @cpu
template <class T>
void scramble(View<const T, 2> in, View<T, 2> out, int salt, long firing, long iteration, long H, long W) {
    each(0, H, 0, W, [&](long y, long x) {
        out(y, x) = in(H - 1 - y, W - 1 - x) + hash(y, x, salt + firing + 100 * iteration);
    });
}

/// UDOP Tally
/// Adds the number of times that this node has been called.
/// TYPE T = uint8|uint32
/// + T[H][W] in
/// - T[H][W] out
/// KERNEL tally
/// > Tally
/// @cpu
template <class T>
void tally(const T* in, T* out, long H, long W) {
    static uint32_t calls = 0;
    calls++;
    for (long n = 0; n < H * W; n++) out[n] = in[n] + calls;
}

/// UDOP Sift
/// Leaves gaps, and renames what passes.
/// TYPE T = uint8|uint32
/// + T[H][W] in
/// - T[H][W] out
/// PARAM int one_in
/// PURE
/// KERNEL sift
/// > Sift
/// @cpu
template <class T>
int sift(const T* in, T* out, char* label, int one_in, long firing, long H, long W) {
    for (long n = 0; n < H * W; n++) out[n] = in[n];
    std::snprintf(label, UDOP_LABEL_SIZE, "sifted%ld", firing);
    return (H * W > 0 ? in[0] : firing) % one_in == 0 ? UDOP_SKIP : 0;
}

/// UDOP Crop
/// Keeps as many rows as its last point says.
/// TYPE T = uint8|uint32
/// + T[H][W] in    from(h, w)
/// - T[h][w] out
/// SPLIT h w
/// KERNEL crop
/// > Crop
/// @cpu
/// SHAPE crop_shape
template <class T>
void crop(View<const T, 2> in, View<T, 2> out, long h_begin, long h_end, long w_begin, long w_end) {
    each(h_begin, h_end, w_begin, w_end, [&](long y, long x) { out(y, x) = in(y, x); });
}
template <class T>
void crop_shape(View<const T, 2> in, long H, long W, long* h) {
    *h = H * W > 0 ? in(H - 1, W - 1) % (H + 1) : 0;
}

/// UDOP Mix
/// TYPE T = uint8|uint32
/// + T[H][W] a
/// + T[H][W] b
/// - T[H][W] out
/// SPLIT H W
/// KERNEL mix
/// > Mix
/// @cpu
template <class T>
void mix(View<const T, 2> a, View<const T, 2> b, View<T, 2> out, long H_begin, long H_end, long W_begin,
         long W_end) {
    each(H_begin, H_end, W_begin, W_end, [&](long y, long x) { out(y, x) = 3 * a(y, x) + stir(b(y, x)); });
}

// The kernel of the UDOPs that stencil.udop.in declares, one for each pair of boundary modes.
template <class T>
void stencil(View<const T, 2> in, View<T, 2> out, int rows, int columns, bool closed_H, bool closed_W, long H,
             long W, long H_begin, long H_end, long W_begin, long W_end) {
    each(H_begin, H_end, W_begin, W_end, [&](long y, long x) {
        uint32_t sum = 0;
        uint32_t weight = 1;
        each(y - rows, y + rows + 1, x - columns, x + columns + 1, [&](long j, long i) {
            if (!(closed_H && (j < 0 || j >= H)) && !(closed_W && (i < 0 || i >= W)))
                sum += weight * in(j, i);
            weight += 2;
        });
        out(y, x) = stir(sum);
    });
}

/// UDOP Interior
/// TYPE T = uint8|uint32
/// + T[H][W] in     halo(H: rows, W: columns)
/// - T[H][W] out    border(in)
/// - uint32  total  reduce(sum)
/// PARAM int rows
/// PARAM int columns
/// SPLIT H W
/// KERNEL interior
/// > Interior
/// @cpu
template <class T>
void interior(View<const T, 2> in, View<T, 2> out, uint32_t* total, int rows, int columns, long H_begin,
              long H_end, long W_begin, long W_end) {
    stencil(in, out, rows, columns, false, false, 0, 0, H_begin, H_end, W_begin, W_end);
    each(H_begin, H_end, W_begin, W_end, [&](long y, long x) { *total += out(y, x); });
}

/// UDOP Digest
/// TYPE T = uint8|uint32
/// + T[H][W]   in
/// - uint32    least  reduce(min)
/// - uint32    most   reduce(max)
/// - uint32[5] bins   reduce(sum)
/// SPLIT H W
/// KERNEL digest
/// > Digest
/// @cpu
template <class T>
void digest(View<const T, 2> in, uint32_t* least, uint32_t* most, uint32_t* bins, long H_begin, long H_end,
            long W_begin, long W_end) {
    each(H_begin, H_end, W_begin, W_end, [&](long y, long x) {
        const uint32_t value = in(y, x) + hash(y, x, 0);
        if (value < *least) *least = value;
        if (value > *most) *most = value;
        bins[value % 5] += value;
    });
}

/// UDOP Offset
/// TYPE T = uint8|uint32
/// + T[H][W]   in
/// + uint32    amount
/// + uint32[N] table
/// - T[H][W]   out
/// SPLIT W
/// KERNEL offset
/// > Offset
/// @cpu
template <class T>
void offset(View<const T, 2> in, const uint32_t* amount, const uint32_t* table, View<T, 2> out, long N,
            long H, long W_begin, long W_end) {
    each(0, H, W_begin, W_end,
         [&](long y, long x) { out(y, x) = in(y, x) + *amount + (N > 0 ? table[(y + x) % N] : 0); });
}

/// UDOP Coarsen
/// TYPE T = uint8|uint32
/// + T[H][W] in   from(2*h, 3*w + 1) halo(1, mirror)
/// - T[h][w] out
/// SPLIT h w
/// KERNEL coarsen
/// > Coarsen
/// @cpu
/// SHAPE coarsen_shape
template <class T>
void coarsen(View<const T, 2> in, View<T, 2> out, long h_begin, long h_end, long w_begin, long w_end) {
    each(h_begin, h_end, w_begin, w_end, [&](long y, long x) {
        out(y, x) = in(2 * y - 1, 3 * x) + 3 * in(2 * y, 3 * x + 2) + 5 * in(2 * y + 2, 3 * x + 4);
    });
}
void coarsen_shape(long H, long* h) { *h = (H + 1) / 2; }

/// UDOP Refine
/// TYPE T = uint8|uint32
/// + T[H][W] in
/// + T[h][w] coarse  from(H/2, W/3) halo(1, periodic)
/// - T[H][W] out
/// SPLIT H W
/// KERNEL refine
/// > Refine
/// @cpu
template <class T>
void refine(View<const T, 2> in, View<const T, 2> coarse, View<T, 2> out, long H_begin, long H_end,
            long W_begin, long W_end) {
    each(H_begin, H_end, W_begin, W_end, [&](long y, long x) {
        out(y, x) = in(y, x) + 3 * coarse(y / 2 - 1, x / 3 + 1) + 5 * coarse(y / 2 + 1, x / 3 - 1);
    });
}

/// UDOP Record
/// Writes a line for each token.
/// TYPE T = uint8|uint32
/// + T[H][W] in
/// PARAM path file
/// KERNEL record
/// > Record
/// @cpu
/// SETUP record_open
/// FINISH record_close
template <class T>
void record(const T* in, const char* label, long firing, long H, long W, FILE* state) {
    std::fprintf(state, "%ld '%s' %ldx%ld", firing, label, H, W);
    for (long n = 0; n < H * W; n++) std::fprintf(state, " %x", uint32_t{in[n]});
    std::fputc('\n', state);
}
int record_open(FILE** state, const char* file) {
    *state = std::fopen(file, "w");
    return *state != nullptr ? 0 : -1;
}
int record_close(FILE* state) { return std::fclose(state) == 0 ? 0 : -1; }
