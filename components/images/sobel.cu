#include "../support/launch.cuh"
#include "sobel.hpp"

namespace components {

template <class T>
struct Surroundings {
    Extended<T> image;
    long y, x;

    UDOP_HOST_DEVICE T operator()(long dy, long dx) const { return image(y + dy, x + dx); }
};

/// KERNEL sobel_cuda
/// > Sobel
/// @cuda
template <class T>
void sobel_cuda(udop::View<const T, 2> in, udop::View<T, 2> out, const char* gradient, const char* edge,
                long H_begin, long H_end, long W_begin, long W_end, cudaStream_t stream) {
    const Gradient wanted = gradient_of(gradient);
    const Extended<T> image{in, edge_of(edge)};
    launch_points(stream, H_begin, H_end, W_begin, W_end, [=] __device__(long y, long x) {
        out(y, x) = sobel_at<T>(wanted, Surroundings<T>{image, y, x});
    });
}

}  // namespace components
