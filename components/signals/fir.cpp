#include "fir.hpp"

#include <numeric>

#include "vector_strands.hpp"

namespace components {

template <class T>
class FirFilter {
public:
    explicit FirFilter(long decimation) : cadence_(decimating_cadence(decimation)) {}

    [[nodiscard]] const Cadence& cadence() const { return cadence_; }

    void filter(const T* in, long length, const double* taps, long tap_count, T* out) {
        arrange(taps, tap_count);
        const long reach = fir_window<T>(cadence_, tap_count) - 1;
        const long early = cadence_.outputs_in(std::min(length, reach));
        const long later = cadence_.outputs_in(length) - early;
        if (early > 0) convolve(history_.seam(in, length, reach) + (cadence_.next - reach), early, out);
        if (later > 0) convolve(in + (cadence_.tick_of(early) - reach), later, out + early);
        history_.advance(in, length, reach);
        cadence_.advance(length);
    }

private:
    using Real = Part<T>;
    static constexpr long lanes = vector_bytes / sizeof(T);

    void arrange(const double* taps, long count) {
        if (std::equal(taps, taps + count, given_.begin(), given_.end())) return;
        given_.assign(taps, taps + count);
        if (cadence_.down == 1) {
            reversed_.assign(given_.rbegin(), given_.rend());
        } else {
            stranded_ = StrandedTaps<T>(window_for<T>(count));
            stranded_.add_row(ReversedTaps<Real>{taps, count, stranded_.window()});
        }
    }

    void convolve(const T* oldest, long count, T* out) const {
        const long step = cadence_.down;
        long i = 0;
        if (step == 1) {
            for (; i + 8 * lanes <= count; i += 8 * lanes) sum_neighbours<8>(oldest + i, out + i);
            for (; i + lanes <= count; i += lanes) sum_neighbours<1>(oldest + i, out + i);
            for (; i < count; i++)
                out[i] = std::inner_product(reversed_.begin(), reversed_.end(), oldest + i, T{});
        } else {
            constexpr int together = vector_bytes / 8;  // Their sums take 8 registers.
            for (; i + together <= count; i += together) {
                fetch_ahead(oldest + i * step, together * step);
                stranded_.template apply<together>(0, oldest + i * step, step, out + i);
            }
            for (; i < count; i++) stranded_.template apply<1>(0, oldest + i * step, step, out + i);
        }
    }

    // The block often lies in another core's cache, and windows that leap and overlap confuse the prefetcher.
    void fetch_ahead(const T* oldest, long length) const {
        if (cadence_.down > stranded_.window()) return;
        const T* ahead = oldest + stranded_.window() + 4 * length;
        for (long i = 0; i < length; i += 64 / sizeof(T)) __builtin_prefetch(ahead + i);
    }

    // Each lane is an output of its own.
    template <int Vectors>
    void sum_neighbours(const T* oldest, T* out) const {
        Vector<Real> sums[Vectors] = {};
        for (const Real tap : reversed_) {
            for (int v = 0; v < Vectors; v++) sums[v] += tap * load_vector(oldest + v * lanes);
            oldest++;
        }
        for (int v = 0; v < Vectors; v++)
            std::memcpy(static_cast<void*>(out + v * lanes), &sums[v], vector_bytes);
    }

    Cadence cadence_;
    History<T> history_;
    std::vector<double> given_;
    std::vector<Real> reversed_;
    StrandedTaps<T> stranded_;
};

template <class T>
void start_fir(FirFilter<T>** state, long decimation) {
    *state = new FirFilter<T>(decimation);
}

template <class T>
void stop_fir(FirFilter<T>* state) {
    delete state;
}

template <class T>
void shape_fir(long N, long K, long* M, const FirFilter<T>* state) {
    set_extent(M, count_fir_outputs(state->cadence(), N, K), "M", "this block");
}

/// KERNEL fir_cpu
/// > Fir
/// @cpu
/// SETUP start_fir
/// SHAPE shape_fir
/// FINISH stop_fir
template <class T>
void fir_cpu(const T* in, const double* taps, T* out, long N, long K, FirFilter<T>* state) {
    state->filter(in, N, taps, K, out);
}

}  // namespace components
