#include "transpose.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL transpose_cpu
/// > Transpose
/// @cpu
template <class T>
void transpose_cpu(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N_begin,
                   long N_end) {
    // Rows a power of two apart share their places in a cache, so a tile is gathered before it is turned.
    constexpr long side = sizeof(T) > 4 ? 32 : 64;
    T tile[side][side];
    const Transposition<T> matrices(in, out);
    for_each_row(shape_box, [&](const Index first, long width) {
        for (long x = 0; x < width; x += side)
            for (long n = N_begin; n < N_end; n += side) {
                const long rows = lesser(side, width - x);
                const long columns = lesser(side, N_end - n);
                for (long i = 0; i < rows; i++) {
                    const T* from = &matrices.from(first, x + i, n);
                    for (long j = 0; j < columns; j++) tile[i][j] = from[j];
                }
                for (long j = 0; j < columns; j++) {
                    T* to = &matrices.to(first, x, n + j);
                    for (long i = 0; i < rows; i++) to[i] = tile[i][j];
                }
            }
    });
}

}  // namespace components
