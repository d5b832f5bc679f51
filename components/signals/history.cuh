#pragma once

#include "../support/launch.cuh"
#include "history.hpp"

namespace components {

// The stream, indexed from the start of the current block. What is older than the kept samples is 0.
template <class T>
struct Timeline {
    const T* past;
    long kept;
    const T* block;

    UDOP_HOST_DEVICE T operator[](long i) const {
        return i >= 0 ? block[i] : i >= -kept ? past[kept + i] : T{};
    }
};

// A History in the GPU's memory. Its two buffers take turns, since the new past is made from the old.
template <class T>
class DeviceHistory {
public:
    [[nodiscard]] Timeline<T> before(const T* block) const {
        return {buffers_[current_].data(), kept_, block};
    }

    void advance(const T* block, long length, long wanted, cudaStream_t stream) {
        const Timeline<T> samples = before(block);
        current_ = 1 - current_;
        kept_ = wanted;
        T* const past = buffers_[current_].reserve(wanted);
        launch_range(stream, 0, wanted, [=] __device__(long i) { past[i] = samples[length - wanted + i]; });
    }

private:
    DeviceBuffer<T> buffers_[2];
    int current_ = 0;
    long kept_ = 0;
};

}  // namespace components
