#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "base/error.hpp"

namespace udop::cuda {

inline void check(cudaError_t status, const char* call) {
    if (status != cudaSuccess) throw Error(std::string(call) + " failed: " + cudaGetErrorString(status));
}

/// For a call that may fail. Its error is cleared, or else the next kernel would be blamed for it.
inline bool succeeds(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

/// Releasing cannot report a failure. One that matters is sticky, and the next checked call reports it.
template <auto Destroy>
struct Deleter {
    void operator()(auto* handle) const { Destroy(handle); }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Deleter<Destroy>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using Executable = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

inline Stream make_stream(unsigned flags) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, flags), "cudaStreamCreate");
    return Stream(stream);
}

inline Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "cudaEventCreate");
    return Event(event);
}

inline cudaMemoryType memory_at(const void* address) {
    cudaPointerAttributes attributes{};
    return succeeds(cudaPointerGetAttributes(&attributes, address)) ? attributes.type
                                                                    : cudaMemoryTypeUnregistered;
}

inline bool is_on_a_gpu(const void* address) { return memory_at(address) == cudaMemoryTypeDevice; }

}  // namespace udop::cuda
