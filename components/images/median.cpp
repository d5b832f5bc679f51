#include "median.hpp"

#include "padded_rows.hpp"

namespace components {

// Puts the lesser of two values on the wire `low`, and the greater on `high`.
struct Exchange {
    int low, high;
};

// Batcher's odd-even merge sort, less the exchanges that the middle wire does not depend on.
inline std::vector<Exchange> median_network(int wires) {
    std::vector<Exchange> sorter;
    for (int run = 1; run < wires; run *= 2)
        for (int gap = run; gap > 0; gap /= 2)
            for (int start = gap % run; start + gap < wires; start += 2 * gap)
                for (int low = start; low < std::min(start + gap, wires - gap); low++)
                    if (low / (2 * run) == (low + gap) / (2 * run)) sorter.push_back({low, low + gap});

    std::vector<Exchange> network;
    std::vector<char> matters(wires);
    matters[wires / 2] = 1;
    for (; !sorter.empty(); sorter.pop_back()) {
        const Exchange exchange = sorter.back();
        if (matters[exchange.low] == 0 && matters[exchange.high] == 0) continue;
        matters[exchange.low] = matters[exchange.high] = 1;
        network.push_back(exchange);
    }
    std::reverse(network.begin(), network.end());
    return network;
}

// A network has no branches, so each vector instruction works on the windows of many pixels.
template <class T>
class MedianFilter {
public:
    MedianFilter(int radius, Edge edge)
        : radius_(radius),
          edge_(edge),
          wires_((2 * radius + 1) * (2 * radius + 1)),
          network_(median_network(static_cast<int>(wires_.size()))) {}

    void apply(udop::View<const T, 2> in, udop::View<T, 2> out, Span rows, Span columns) {
        window_.sweep(
            {in, edge_}, rows, columns, radius_, [](T pixel) { return ordered(pixel); },
            [&](long y) {
                for (long x = 0; x < columns.size(); x += lanes)
                    select(y, x, std::min(lanes, columns.size() - x), &out(y, columns.begin + x));
            });
    }

private:
    static constexpr long lanes = 256 / sizeof(T);

    struct alignas(64) Wire {
        T lane[lanes];
    };

    void select(long y, long x, long count, T* medians) {
        Wire* wire = wires_.data();
        for (long dy = -radius_; dy <= radius_; dy++) {
            const T* row = window_.row(y + dy) + x;
            for (long dx = -radius_; dx <= radius_; dx++, wire++) {
#pragma omp simd
                for (long lane = 0; lane < count; lane++) wire->lane[lane] = row[dx + lane];
            }
        }
        for (const Exchange exchange : network_) {
            T* low = wires_[exchange.low].lane;
            T* high = wires_[exchange.high].lane;
#pragma omp simd
            for (long lane = 0; lane < lanes; lane++) {
                const T first = low[lane];
                const T second = high[lane];
                low[lane] = first < second ? first : second;
                high[lane] = first > second ? first : second;
            }
        }
        std::copy_n(wires_[wires_.size() / 2].lane, count, medians);
    }

    long radius_;
    Edge edge_;
    std::vector<Wire> wires_;
    std::vector<Exchange> network_;
    PaddedRows<T> window_;
};

template <class T>
void median_setup(MedianFilter<T>** state, int radius, const char* edge) {
    check_median_radius(radius);
    *state = new MedianFilter<T>(radius, edge_of(edge));
}

template <class T>
void median_finish(MedianFilter<T>* state) {
    delete state;
}

/// KERNEL median_cpu
/// > Median
/// @cpu
/// SETUP median_setup
/// FINISH median_finish
template <class T>
void median_cpu(MedianFilter<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out, long H_begin,
                long H_end, long W_begin, long W_end) {
    state->apply(in, out, {H_begin, H_end}, {W_begin, W_end});
}

}  // namespace components
