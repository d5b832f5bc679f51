#include "resample.hpp"

#include "vector_strands.hpp"

namespace components {

template <class T>
struct Resampler {
    Cadence cadence;
    StrandedTaps<T> taps;
    History<T> history;
};

template <class T>
void start_resampler(Resampler<T>** state, long up, long down, long half_width, double beta) {
    const FilterBank<T> bank(up, down, half_width, beta);
    *state = new Resampler<T>{bank.cadence, StrandedTaps<T>(bank.row_length), {}};
    for (long row = 0; row < bank.cadence.up; row++)
        (*state)->taps.add_row([&](long k) { return bank.rows[row * bank.row_length + k]; });
}

template <class T>
void stop_resampler(Resampler<T>* state) {
    delete state;
}

template <class T>
void shape_resampler(long N, long* M, const Resampler<T>* state) {
    set_extent(M, state->cadence.outputs_in(N), "M", "this block");
}

/// KERNEL resample_cpu
/// > Resample
/// @cpu
/// SETUP start_resampler
/// SHAPE shape_resampler
/// FINISH stop_resampler
template <class T>
void resample_cpu(const T* in, T* out, long N, long M, Resampler<T>* state) {
    const Cadence cadence = state->cadence;
    const long reach = state->taps.window() - 1;
    const T* seam = state->history.seam(in, N, reach);
    // Stepping spares a division for each output.
    const long whole_step = cadence.down / cadence.up;
    const long row_step = cadence.down % cadence.up;
    long oldest = cadence.next / cadence.up - reach;
    long row = cadence.next % cadence.up;
    for (long m = 0; m < M; m++) {
        state->taps.template apply<1>(row, (oldest < 0 ? seam : in) + oldest, 0, out + m);
        const bool wraps = row + row_step >= cadence.up;
        row += row_step - (wraps ? cadence.up : 0);
        oldest += whole_step + wraps;
    }
    state->history.advance(in, N, reach);
    state->cadence.advance(N);
}

}  // namespace components
