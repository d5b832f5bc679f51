#include "histogram.hpp"

#include "../support/loops.hpp"

namespace components {

/// KERNEL histogram_cpu
/// > Histogram
/// @cpu
/// FLAGS -fno-trapping-math
template <class T>
void histogram_cpu(udop::Array<const T> in, long* out, int bins, double low, double high,
                   udop::Region shape_box) {
    // Finding the bins vectorises and counting does not, so they take turns.
    constexpr long batch = 512;
    int found[batch];
    const Bins range(bins, low, high);
    for_each_row(join_rows(shape_box, in.stride), [&](const Index& first, long width) {
        for (long x = 0; x < width; x += batch) {
            const T* values = row(in, first) + x;
            const long count = lesser(batch, width - x);
#pragma omp simd
            for (long i = 0; i < count; i++) found[i] = range.of(static_cast<double>(values[i]));
            for (long i = 0; i < count; i++) out[greater(found[i], 0)] += found[i] != Bins::outside;
        }
    });
}

}  // namespace components
