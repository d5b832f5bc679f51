#include "../support/loops.cuh"
#include "histogram.hpp"

namespace components {

constexpr int most_shared_bins = 4096;

// Where the bins fit, a block counts in shared memory first, since all threads would queue for the same few.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_points(Region box, Array<const T> in, Bins range, unsigned long long* totals) {
    __shared__ unsigned counts[most_shared_bins];
    const int shared_bins = range.count() <= most_shared_bins ? range.count() : 0;
    for (int bin = thread_in_block(); bin < shared_bins; bin += block_threads) counts[bin] = 0;
    __syncthreads();
    visit_own_points(box, [&](const Index& first, long x) {
        const int bin = range.of(static_cast<double>(row(in, first)[x]));
        if (bin == Bins::outside) return;
        if (shared_bins > 0)
            atomicAdd(&counts[bin], 1U);
        else
            atomicAdd(&totals[bin], 1ULL);
    });
    __syncthreads();
    for (int bin = thread_in_block(); bin < shared_bins; bin += block_threads)
        if (counts[bin] > 0) atomicAdd(&totals[bin], static_cast<unsigned long long>(counts[bin]));
}

/// KERNEL histogram_cuda
/// > Histogram
/// @cuda
template <class T>
void histogram_cuda(udop::Array<const T> in, long* out, int bins, double low, double high,
                    udop::Region shape_box, cudaStream_t stream) {
    const Region rows = join_rows(shape_box, in.stride);
    const Spread spread(rows);
    count_points<<<spread.blocks, spread.threads, 0, stream>>>(rows, in, Bins(bins, low, high),
                                                               reinterpret_cast<unsigned long long*>(out));
}

}  // namespace components
