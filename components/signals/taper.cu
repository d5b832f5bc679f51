#include "taper.hpp"
#include "upload.cuh"

namespace components {

template <class T>
struct DeviceTaper {
    TaperWeights<T> weights;
    DeviceBuffer<Part<T>> on_device;
};

template <class T>
void start_device_taper(DeviceTaper<T>** state, const char* window, bool periodic, double beta) {
    *state = new DeviceTaper<T>{{window, periodic, beta}, {}};
}

template <class T>
void stop_device_taper(DeviceTaper<T>* state) {
    delete state;
}

/// KERNEL taper_cuda
/// > Taper
/// @cuda
/// SETUP start_device_taper
/// FINISH stop_device_taper
template <class T>
void taper_cuda(udop::Array<const T> in, udop::Array<T> out, udop::Region shape_box, long N,
                DeviceTaper<T>* state, cudaStream_t stream) {
    if (state->weights.fit(N)) upload(state->weights.values(), state->on_device, stream);
    const Part<T>* const weights = state->on_device.data();
    const udop::Region frames = with_last_axis(shape_box, N);
    launch_points(stream, 0, frames.rows(), 0, parts_in<T> * N, [=] __device__(long row, long i) {
        const udop::Index start = frames.row(row);
        reinterpret_cast<Part<T>*>(&out[start])[i] =
            reinterpret_cast<const Part<T>*>(&in[start])[i] * weights[i];
    });
}

}  // namespace components
