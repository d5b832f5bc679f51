// How the CUDA twin of an OFFLOAD kernel runs its loops. Its ports are on the GPU already. Without nvcc, all is on the host.
#pragma once

#include <stdexcept>

#include "udop/offload/launch.hpp"

namespace udop::offload {

/// A short list that travels with a launch, such as a port's strides.
template <class T, int Size>
struct Table {
    T values[Size];

    UDOP_ANYWHERE operator T*() const { return const_cast<T*>(values); }
};

/// Its functions throw std::runtime_error.
class StreamCall {
public:
    explicit StreamCall(void* stream, void** variables = nullptr) : stream_(stream), variables_(variables) {}
    StreamCall(const StreamCall&) = delete;
    StreamCall& operator=(const StreamCall&) = delete;
    ~StreamCall() {
        for (const Staged& staged : staged_) release(staged.on_device);
    }

    [[nodiscard]] void* stream() const { return stream_; }

    // Each takes the next of the variables.
    template <class T>
    void take_value(T& member) {
        member = *static_cast<T*>(*variables_++);
    }
    template <class T, int Size>
    void take_value(Table<T, Size>& member) {
        std::copy_n(*static_cast<T**>(*variables_++), Size, member.values);
    }
    template <class T>
    void take_copy(T*& member, std::size_t bytes, bool is_written) {
        const Staged& staged =
            staged_.emplace_back(Staged{*variables_++, allocate(bytes), is_written ? bytes : 0});
        copy(staged.on_device, staged.on_host, bytes);
        member = static_cast<T*>(staged.on_device);
    }

    // For places that may be on the GPU. They wait for it.
    template <class T>
    [[nodiscard]] T peek(const T& place) const {
        T value;
        copy(&value, &place, sizeof value);
        return value;
    }
    template <class T>
    T poke(T& place, std::common_type_t<T> value) const {
        copy(&place, &value, sizeof value);
        return value;
    }

    template <class Spread, class Plain = Spread, class Loop>
    void run(const Loop& loop) {
        Nest<Spread::rank> nest;
        if (Spread{loop}.measure(nest, *this)) return launch(Spread{loop}, nest);
        Nest<Plain::rank> outer;
        Plain{loop}.measure(outer, *this);
        launch(Plain{loop}, outer);
    }

private:
    struct Staged {
        void* on_host;
        void* on_device;
        std::size_t bytes_back;
    };

    template <class Kernel>
    void launch(const Kernel& kernel, const Nest<Kernel::rank>& nest) {
        if (nest.size() == 0) return;
#ifdef __CUDACC__
        check(enqueue(kernel, nest, Geometry(), static_cast<cudaStream_t>(stream_)));
#else
        emulate(kernel, nest, Geometry());
#endif
        for (const Staged& staged : staged_)
            if (staged.bytes_back > 0) copy(staged.on_host, staged.on_device, staged.bytes_back);
    }

#ifdef __CUDACC__
    static void check(cudaError_t status) {
        if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
    }
    [[nodiscard]] void* allocate(std::size_t bytes) const {
        void* memory = nullptr;
        check(cudaMallocAsync(&memory, bytes, static_cast<cudaStream_t>(stream_)));
        return memory;
    }
    void release(void* memory) const { cudaFreeAsync(memory, static_cast<cudaStream_t>(stream_)); }
    void copy(void* to, const void* from, std::size_t bytes) const {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream_)));
        check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream_)));
    }
#else
    static void* allocate(std::size_t bytes) { return operator new(bytes); }
    static void release(void* memory) { operator delete(memory); }
    static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
#endif

    void* stream_;
    void** variables_;
    std::vector<Staged> staged_;
};

}  // namespace udop::offload
