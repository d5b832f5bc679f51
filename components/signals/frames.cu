#include "frames.hpp"
#include "history.cuh"

namespace components {

template <class T>
struct DeviceFramer {
    Cadence cadence;
    DeviceHistory<T> history;
};

template <class T>
void start_device_framer(DeviceFramer<T>** state, long size, long hop) {
    *state = new DeviceFramer<T>{framing_cadence(size, hop), {}};
}

template <class T>
void stop_device_framer(DeviceFramer<T>* state) {
    delete state;
}

template <class T>
void shape_device_framer(long N, long* F, const DeviceFramer<T>* state) {
    set_extent(F, state->cadence.outputs_in(N), "F", "this block");
}

/// KERNEL frames_cuda
/// > Frames
/// @cuda
/// SETUP start_device_framer
/// SHAPE shape_device_framer
/// FINISH stop_device_framer
template <class T>
void frames_cuda(const T* in, T* out, long N, long F, long size, DeviceFramer<T>* state,
                 cudaStream_t stream) {
    const Timeline<T> samples = state->history.before(in);
    const Cadence cadence = state->cadence;
    launch_points(stream, 0, F, 0, size, [=] __device__(long frame, long i) {
        out[frame * size + i] = samples[cadence.tick_of(frame) - (size - 1) + i];
    });
    state->history.advance(in, N, size - 1, stream);
    state->cadence.advance(N);
}

}  // namespace components
