#include "transfer.hpp"

#include "sweep.hpp"

namespace components {

// Points go in pairs of an even and an odd one, since a loop that halves its index does not vectorise.
template <int Rank, class T>
void prolong_rows(const Region& box, const Prolongation<Rank, T> formula) {
    for_each_row(box, [&](const Index first, long width) {
        const long skipped = first[Rank - 1] % 2;
        const long column = (first[Rank - 1] + 1) / 2;
        const long pairs = (width - skipped) / 2;
        if (skipped > 0) formula(first, 0);
#pragma omp simd
        for (long pair = 0; pair < pairs; pair++) {
            formula.add(first, skipped + 2 * pair, column + pair, column + pair);
            formula.add(first, skipped + 2 * pair + 1, column + pair, column + pair + 1);
        }
        if (skipped + 2 * pairs < width) formula(first, width - 1);
    });
}

/// KERNEL restrict_cpu
/// > Restrict
/// @cpu
/// SHAPE restrict_shape
template <class T>
void restrict_cpu(udop::Array<const T> in, udop::Array<T> out, udop::Array<T> guess, long height_begin,
                  long height_end, long width_begin, long width_end) {
    const Region box{2, {height_begin, width_begin}, {height_end, width_end}};
    sweep(box, Restriction<2, T>(in, out, guess));
}

/// KERNEL restrict_3d_cpu
/// > Restrict3d
/// @cpu
/// SHAPE restrict_3d_shape
template <class T>
void restrict_3d_cpu(udop::Array<const T> in, udop::Array<T> out, udop::Array<T> guess, long depth_begin,
                     long depth_end, long height_begin, long height_end, long width_begin, long width_end) {
    const Region box{3, {depth_begin, height_begin, width_begin}, {depth_end, height_end, width_end}};
    sweep(box, Restriction<3, T>(in, out, guess));
}

/// KERNEL prolong_cpu
/// > Prolong
/// @cpu
template <class T>
void prolong_cpu(udop::Array<const T> in, udop::Array<const T> fine, udop::Array<T> out, long H_begin,
                 long H_end, long W_begin, long W_end) {
    const Region box{2, {H_begin, W_begin}, {H_end, W_end}};
    prolong_rows(box, Prolongation<2, T>(in, fine, out));
}

/// KERNEL prolong_3d_cpu
/// > Prolong3d
/// @cpu
template <class T>
void prolong_3d_cpu(udop::Array<const T> in, udop::Array<const T> fine, udop::Array<T> out, long D_begin,
                    long D_end, long H_begin, long H_end, long W_begin, long W_end) {
    const Region box{3, {D_begin, H_begin, W_begin}, {D_end, H_end, W_end}};
    prolong_rows(box, Prolongation<3, T>(in, fine, out));
}

}  // namespace components
