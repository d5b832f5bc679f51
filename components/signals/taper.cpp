#include "taper.hpp"

namespace components {

template <class T>
void start_taper(TaperWeights<T>** state, const char* window, bool periodic, double beta) {
    *state = new TaperWeights<T>(window, periodic, beta);
}

template <class T>
void stop_taper(TaperWeights<T>* state) {
    delete state;
}

/// KERNEL taper_cpu
/// > Taper
/// @cpu
/// SETUP start_taper
/// FINISH stop_taper
template <class T>
void taper_cpu(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N,
               TaperWeights<T>* state) {
    state->fit(N);
    const Part<T>* weights = state->values().data();
    const udop::Region frames = with_last_axis(shape_box, N);
    for (long row = 0, rows = frames.rows(); row < rows; row++) {
        const udop::Index start = frames.row(row);
        const auto* from = reinterpret_cast<const Part<T>*>(&in[start]);
        auto* to = reinterpret_cast<Part<T>*>(&out[start]);
#pragma omp simd
        for (long i = 0; i < parts_in<T> * N; i++) to[i] = from[i] * weights[i];
    }
}

}  // namespace components
