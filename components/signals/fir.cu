#include "fir.hpp"
#include "history.cuh"

namespace components {

template <class T>
struct DeviceFir {
    Cadence cadence;
    DeviceHistory<T> history;
};

template <class T>
void start_device_fir(DeviceFir<T>** state, long decimation) {
    *state = new DeviceFir<T>{decimating_cadence(decimation), {}};
}

template <class T>
void stop_device_fir(DeviceFir<T>* state) {
    delete state;
}

template <class T>
void shape_device_fir(long N, long K, long* M, const DeviceFir<T>* state) {
    set_extent(M, count_fir_outputs(state->cadence, N, K), "M", "this block");
}

template <class T, class Samples>
__device__ T convolve(Samples samples, long oldest, ReversedTaps<Part<T>> tap, bool decimates) {
    if (decimates) return sum_in_strands<T>(samples, oldest, tap.window, tap);
    T sum{};
    for (long k = 0; k < tap.window; k++) sum += samples[oldest + k] * tap(k);
    return sum;
}

/// KERNEL fir_cuda
/// > Fir
/// @cuda
/// SETUP start_device_fir
/// SHAPE shape_device_fir
/// FINISH stop_device_fir
template <class T>
void fir_cuda(const T* in, const double* taps, T* out, long N, long K, long M, DeviceFir<T>* state,
              cudaStream_t stream) {
    const Timeline<T> samples = state->history.before(in);
    const Cadence cadence = state->cadence;
    const ReversedTaps<Part<T>> tap{taps, K, fir_window<T>(cadence, K)};
    launch_range(stream, 0, M, [=] __device__(long m) {
        const long oldest = cadence.tick_of(m) - (tap.window - 1);
        const bool decimates = cadence.down > 1;
        out[m] = oldest >= 0 ? convolve<T>(in, oldest, tap, decimates)
                             : convolve<T>(samples, oldest, tap, decimates);
    });
    state->history.advance(in, N, tap.window - 1, stream);
    state->cadence.advance(N);
}

}  // namespace components
