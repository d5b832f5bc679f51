// Launches for kernels whose points are independent, and the device memory that a worker keeps.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace components {

inline void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

template <class Body>
__global__ void visit_points(long y_begin, long y_end, long x_begin, long x_end, Body body) {
    const long x = x_begin + static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (x >= x_end) return;
    const long step = static_cast<long>(gridDim.y) * blockDim.y;
    for (long y = y_begin + blockIdx.y * blockDim.y + threadIdx.y; y < y_end; y += step) body(y, x);
}

// Calls the device function `body(y, x)` on each point of a half-open rectangle.
template <class Body>
void launch_points(cudaStream_t stream, long y_begin, long y_end, long x_begin, long x_end, Body body) {
    constexpr long threads = 256;
    constexpr long most_blocks_along_y = 65535;
    const long height = y_end - y_begin;
    const long width = x_end - x_begin;
    if (height <= 0 || width <= 0) return;
    long across = threads;
    while (across / 2 >= width) across /= 2;
    const long down = threads / across;
    const dim3 blocks((width + across - 1) / across,
                      std::min((height + down - 1) / down, most_blocks_along_y));
    visit_points<<<blocks, dim3(across, down), 0, stream>>>(y_begin, y_end, x_begin, x_end, body);
}

// Calls the device function `body(i)` for each i of a half-open range.
template <class Body>
void launch_range(cudaStream_t stream, long begin, long end, Body body) {
    launch_points(stream, 0, 1, begin, end, [=] __device__(long, long i) { body(i); });
}

// Device memory that only grows, and loses its contents when it does.
template <class T>
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { cudaFree(data_); }

    T* reserve(long count) {
        if (count <= capacity_) return data_;
        check(cudaFree(data_));
        data_ = nullptr;
        capacity_ = 0;
        check(cudaMalloc(&data_, count * sizeof(T)));
        capacity_ = count;
        return data_;
    }

    [[nodiscard]] T* data() const { return data_; }

private:
    T* data_ = nullptr;
    long capacity_ = 0;
};

}  // namespace components
