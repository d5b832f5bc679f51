#pragma once

#include <vector>

#include "../support/launch.cuh"

namespace components {

// For tables that are made once. It waits, so the values need not outlive the call.
template <class T>
void upload(const std::vector<T>& values, DeviceBuffer<T>& buffer, cudaStream_t stream) {
    if (values.empty()) return;
    T* const target = buffer.reserve(static_cast<long>(values.size()));
    check(cudaMemcpyAsync(target, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice, stream));
    check(cudaStreamSynchronize(stream));
}

}  // namespace components
