#include "history.cuh"
#include "resample.hpp"
#include "upload.cuh"

namespace components {

template <class T>
struct DeviceResampler {
    FilterBank<T> bank;
    DeviceBuffer<Part<T>> rows;
    DeviceHistory<T> history;
};

template <class T>
void start_device_resampler(DeviceResampler<T>** state, long up, long down, long half_width, double beta,
                            cudaStream_t stream) {
    *state = new DeviceResampler<T>{{up, down, half_width, beta}, {}, {}};
    upload((*state)->bank.rows, (*state)->rows, stream);
}

template <class T>
void stop_device_resampler(DeviceResampler<T>* state) {
    delete state;
}

template <class T>
void shape_device_resampler(long N, long* M, const DeviceResampler<T>* state) {
    set_extent(M, state->bank.cadence.outputs_in(N), "M", "this block");
}

/// KERNEL resample_cuda
/// > Resample
/// @cuda
/// SETUP start_device_resampler
/// SHAPE shape_device_resampler
/// FINISH stop_device_resampler
template <class T>
void resample_cuda(const T* in, T* out, long N, long M, DeviceResampler<T>* state, cudaStream_t stream) {
    const Cadence cadence = state->bank.cadence;
    const long length = state->bank.row_length;
    const Part<T>* const rows = state->rows.data();
    const Timeline<T> samples = state->history.before(in);
    launch_range(stream, 0, M, [=] __device__(long m) {
        const long tick = cadence.tick_of(m);
        const Part<T>* const taps = rows + tick % cadence.up * length;
        out[m] = sum_in_strands<T>(samples, tick / cadence.up - (length - 1), length,
                                   [=](long k) { return taps[k]; });
    });
    state->history.advance(in, N, length - 1, stream);
    state->bank.cadence.advance(N);
}

}  // namespace components
