#include "frames.hpp"

namespace components {

template <class T>
struct Framer {
    Cadence cadence;
    History<T> history;
};

template <class T>
void start_framer(Framer<T>** state, long size, long hop) {
    *state = new Framer<T>{framing_cadence(size, hop), {}};
}

template <class T>
void stop_framer(Framer<T>* state) {
    delete state;
}

template <class T>
void shape_framer(long N, long* F, const Framer<T>* state) {
    set_extent(F, state->cadence.outputs_in(N), "F", "this block");
}

/// KERNEL frames_cpu
/// > Frames
/// @cpu
/// SETUP start_framer
/// SHAPE shape_framer
/// FINISH stop_framer
template <class T>
void frames_cpu(const T* in, T* out, long N, long F, long size, Framer<T>* state) {
    for (long frame = 0; frame < F; frame++) {
        const long first = state->cadence.tick_of(frame) - (size - 1);
        const long old = std::max(-first, 0L);
        out = std::copy_n(state->history.end() - old, old, out);
        out = std::copy_n(in + (first + old), size - old, out);
    }
    state->cadence.advance(N);
    state->history.advance(in, N, samples_in_next_frame(state->cadence, size));
}

}  // namespace components
