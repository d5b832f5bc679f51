// Each pixel of an object points at an earlier one, so the root of its tree is the object's first pixel.
// The background points at -1.
#include "../support/launch.cuh"
#include "label.hpp"

namespace components {

struct DeviceLabeller {
    DeviceBuffer<int> parents;
    DeviceBuffer<int> roots_before;
};

__device__ inline int root_of_pixel(const volatile int* parents, int pixel) {
    for (int parent = parents[pixel]; parent != pixel; parent = parents[pixel]) pixel = parent;
    return pixel;
}

// Hangs the later root under the earlier. If another thread has just given it a parent, that is joined next.
__device__ inline void join_pixels(int* parents, int one, int other) {
    for (;;) {
        one = root_of_pixel(parents, one);
        other = root_of_pixel(parents, other);
        if (one == other) return;
        const int later = one > other ? one : other;
        const int earlier = one > other ? other : one;
        const int parent = atomicMin(parents + later, earlier);
        if (parent == later) return;
        one = parent;
        other = earlier;
    }
}

// A pixel starts at the beginning of its run, as far as that lies in its group of 32, which keeps the trees low.
// A pair of runs is joined only where they first touch.
template <class T>
void grow_trees(const T* mask, int* parents, long H, long W, bool corners, cudaStream_t stream) {
    constexpr long group = 32;
    launch_points(stream, 0, H, 0, W, [=] __device__(long y, long x) {
        const T* row = mask + y * W;
        long start = x;
        while (row[x] != 0 && start % group != 0 && row[start - 1] != 0) start--;
        parents[y * W + x] = row[x] != 0 ? static_cast<int>(y * W + start) : -1;
    });
    launch_points(stream, 0, H, 0, W, [=] __device__(long y, long x) {
        const int pixel = static_cast<int>(y * W + x);
        const int above = static_cast<int>(pixel - W);
        if (mask[pixel] == 0) return;
        const bool has_left = x > 0 && mask[pixel - 1] != 0;
        if (has_left && x % group == 0) join_pixels(parents, pixel, pixel - 1);
        if (y == 0) return;
        const bool has_above_left = x > 0 && mask[above - 1] != 0;
        if (mask[above] != 0) {
            if (!has_left || !has_above_left) join_pixels(parents, pixel, above);
        } else if (corners) {
            if (has_above_left) join_pixels(parents, pixel, above - 1);
            if (x + 1 < W && mask[above + 1] != 0) join_pixels(parents, pixel, above + 1);
        }
    });
}

// Gives each root its number, from counts over pieces of the image.
inline void number_roots(DeviceLabeller& labeller, int* labels, int* objects, long count,
                         cudaStream_t stream) {
    constexpr long pieces = 4096;
    const long length = (count + pieces - 1) / pieces;
    const int* parents = labeller.parents.data();
    int* roots_before = labeller.roots_before.reserve(pieces);
    launch_range(stream, 0, pieces, [=] __device__(long piece) {
        int roots = 0;
        for (long pixel = piece * length; pixel < (piece + 1) * length && pixel < count; pixel++)
            roots += parents[pixel] == pixel ? 1 : 0;
        roots_before[piece] = roots;
    });
    launch_range(stream, 0, 1, [=] __device__(long) {
        int total = 0;
        for (long piece = 0; piece < pieces; piece++) {
            const int roots = roots_before[piece];
            roots_before[piece] = total;
            total += roots;
        }
        *objects = total;
    });
    launch_range(stream, 0, pieces, [=] __device__(long piece) {
        int number = roots_before[piece];
        for (long pixel = piece * length; pixel < (piece + 1) * length && pixel < count; pixel++)
            if (parents[pixel] == pixel) labels[pixel] = ++number;
    });
}

void label_cuda_setup(DeviceLabeller** state) { *state = new DeviceLabeller; }

void label_cuda_finish(DeviceLabeller* state) { delete state; }

/// KERNEL label_cuda
/// > Label
/// @cuda
/// SETUP label_cuda_setup
/// FINISH label_cuda_finish
template <class T>
void label_cuda(DeviceLabeller* state, const T* in, std::int32_t* out, std::int32_t* objects,
                int connectivity, long H, long W, cudaStream_t stream) {
    check_labelled_size(H, W);
    int* parents = state->parents.reserve(H * W);
    grow_trees(in, parents, H, W, connects_corners(connectivity), stream);
    number_roots(*state, out, objects, H * W, stream);
    launch_range(stream, 0, H * W, [=] __device__(long pixel) {
        const int parent = parents[pixel];
        if (parent == pixel) return;
        if (parent < 0) {
            out[pixel] = 0;
        } else {
            const int root = root_of_pixel(parents, parent);
            parents[pixel] = root;  // Shortens the way for the threads that come later.
            out[pixel] = out[root];
        }
    });
}

}  // namespace components
