#include <memory>

#include "../support/launch.cuh"
#include "gaussian.hpp"

namespace components {

template <class T>
struct DeviceGaussian {
    DeviceBuffer<T> weights;
    DeviceBuffer<T> halfway;
    long radius = 0;
    Edge edge = Edge::mirror;
};

// Blurs along the direction (`down`, `across`), adding in the CPU kernel's order.
template <class T>
void blur_along(const DeviceGaussian<T>& filter, udop::View<const T, 2> in, udop::View<T, 2> out, Span rows,
                Span columns, long down, long across, cudaStream_t stream) {
    const Extended<T> image{in, filter.edge};
    const T* weights = filter.weights.data();
    const long radius = filter.radius;
    launch_points(stream, rows.begin, rows.end, columns.begin, columns.end, [=] __device__(long y, long x) {
        T sum = weights[0] * image(y, x);
        for (long distance = 1; distance <= radius; distance++) {
            const long dy = distance * down;
            const long dx = distance * across;
            sum += weights[distance] * (image(y - dy, x - dx) + image(y + dy, x + dx));
        }
        out(y, x) = sum;
    });
}

template <class T>
void gaussian_cuda_setup(DeviceGaussian<T>** state, double sigma, double truncate, const char* edge,
                         cudaStream_t stream) {
    const std::vector<T> weights = gaussian_weights<T>(sigma, truncate);
    auto filter = std::make_unique<DeviceGaussian<T>>();
    filter->radius = static_cast<long>(weights.size()) - 1;
    filter->edge = edge_of(edge);
    check(cudaMemcpyAsync(filter->weights.reserve(filter->radius + 1), weights.data(),
                          weights.size() * sizeof(T), cudaMemcpyHostToDevice, stream));
    check(cudaStreamSynchronize(stream));
    *state = filter.release();
}

template <class T>
void gaussian_cuda_finish(DeviceGaussian<T>* state) {
    delete state;
}

/// KERNEL gaussian_cuda
/// > Gaussian
/// @cuda
/// SETUP gaussian_cuda_setup
/// FINISH gaussian_cuda_finish
template <class T>
void gaussian_cuda(DeviceGaussian<T>* state, udop::View<const T, 2> in, udop::View<T, 2> out, long H, long W,
                   long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    const Span rows{H_begin, H_end};
    const Span columns{W_begin, W_end};
    const Span wide = columns.widened(state->radius, W);
    T* halfway = state->halfway.reserve(rows.size() * wide.size());
    blur_along(*state, in, view_of<T>(halfway, rows, wide, H, W), rows, wide, 1, 0, stream);
    blur_along(*state, view_of<const T>(halfway, rows, wide, H, W), out, rows, columns, 0, 1, stream);
}

}  // namespace components
