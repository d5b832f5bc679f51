#include <cuda_runtime_api.h>

#include <array>
#include <mutex>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "runtime/device.hpp"
#include "runtime/host_main.hpp"

namespace udop {
namespace {

void check(cudaError_t status, const char* call) {
    if (status != cudaSuccess) throw Error(std::string(call) + " failed: " + cudaGetErrorString(status));
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int index) : index_(index) {
        int count = 0;
        check(cudaGetDeviceCount(&count), "the plan uses a GPU, but looking for one");
        if (index >= count)
            throw Error("the plan uses GPU " + std::to_string(index) + ", but this host has " +
                        std::to_string(count));
        select();
        int pitch = 0;
        check(cudaDeviceGetAttribute(&pitch, cudaDevAttrMaxPitch, index), "cudaDeviceGetAttribute");
        max_pitch_ = pitch;
        // A blocking stream, so that a kernel that launches on the default stream is still in order.
        check(cudaStreamCreate(&stream_), "cudaStreamCreate");
        for (Timer& timer : timers_) {
            check(cudaEventCreate(&timer.start), "cudaEventCreate");
            check(cudaEventCreate(&timer.stop), "cudaEventCreate");
        }
        check(cudaEventCreate(&origin_), "cudaEventCreate");
        check(cudaEventRecord(origin_, stream_), "cudaEventRecord");
        check(cudaEventSynchronize(origin_), "cudaEventSynchronize");
        origin_time_ = std::chrono::steady_clock::now();
    }

    CudaDevice(const CudaDevice&) = delete;
    CudaDevice& operator=(const CudaDevice&) = delete;

    // Releasing cannot report a failure. One that matters is sticky, and the next checked call reports it.
    ~CudaDevice() override {
        cudaSetDevice(index_);
        for (const Timer& timer : timers_) {
            cudaEventDestroy(timer.start);
            cudaEventDestroy(timer.stop);
        }
        cudaEventDestroy(origin_);
        cudaStreamDestroy(stream_);
    }

    void release(std::byte* memory) noexcept override {
        cudaSetDevice(index_);
        cudaFree(memory);
    }

    std::byte* allocate(std::size_t bytes) override {
        select();
        void* memory = nullptr;
        const cudaError_t status = cudaMalloc(&memory, bytes);
        if (status == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            return nullptr;
        }
        check(status, "cudaMalloc");
        return static_cast<std::byte*>(memory);
    }

    void copy(const StridedCopy& copy) override {
        select();
        if (is_one_volume(copy)) return copy_volume(copy);
        for (long plane = 0; plane < copy.planes; plane++)
            copy_plane(copy.to + plane * copy.to_plane_pitch, copy.from + plane * copy.from_plane_pitch,
                       copy);
    }

    void zero(std::byte* memory, std::size_t bytes) override {
        select();
        check(cudaMemsetAsync(memory, 0, bytes, stream_), "cudaMemsetAsync");
    }

    void launch(const std::function<void(void*)>& enqueue, Timed timed) override {
        const std::scoped_lock lock(mutex_);
        select();
        if (!timed) return enqueue(stream_);

        // Reading a timer only when it comes round again lets the host run many launches ahead.
        Timer& timer = timers_[launches_++ % timers_.size()];
        read(timer);
        check(cudaEventRecord(timer.start, stream_), "cudaEventRecord");
        enqueue(stream_);
        check(cudaEventRecord(timer.stop, stream_), "cudaEventRecord");
        timer.timed = std::move(timed);
    }

    void synchronize() override {
        const std::scoped_lock lock(mutex_);
        select();
        check(cudaStreamSynchronize(stream_), "work on the GPU");
        for (Timer& timer : timers_) read(timer);
    }

private:
    struct Timer {
        cudaEvent_t start = nullptr;
        cudaEvent_t stop = nullptr;
        Timed timed;
    };

    void select() const { check(cudaSetDevice(index_), "cudaSetDevice"); }

    void read(Timer& timer) const {
        if (!timer.timed) return;
        check(cudaEventSynchronize(timer.stop), "work on the GPU");
        const std::chrono::duration<double> since_origin(seconds_between(origin_, timer.start));
        std::exchange(timer.timed, nullptr)(
            origin_time_ + std::chrono::round<std::chrono::nanoseconds>(since_origin),
            seconds_between(timer.start, timer.stop));
    }

    static double seconds_between(cudaEvent_t from, cudaEvent_t to) {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, from, to), "cudaEventElapsedTime");
        return milliseconds / 1e3;
    }

    [[nodiscard]] bool has_usable_pitches(const StridedCopy& copy) const {
        return copy.to_row_pitch <= max_pitch_ && copy.from_row_pitch <= max_pitch_;
    }

    [[nodiscard]] bool is_one_volume(const StridedCopy& copy) const {
        return copy.planes > 1 && has_usable_pitches(copy) && copy.to_plane_pitch % copy.to_row_pitch == 0 &&
               copy.from_plane_pitch % copy.from_row_pitch == 0;
    }

    void copy_volume(const StridedCopy& copy) {
        const auto pitched = [&](const std::byte* memory, std::size_t row_pitch, std::size_t plane_pitch) {
            return cudaPitchedPtr{const_cast<std::byte*>(memory), row_pitch, row_pitch,
                                  plane_pitch / row_pitch};
        };
        cudaMemcpy3DParms volume{};
        volume.dstPtr = pitched(copy.to, copy.to_row_pitch, copy.to_plane_pitch);
        volume.srcPtr = pitched(copy.from, copy.from_row_pitch, copy.from_plane_pitch);
        volume.extent = {static_cast<std::size_t>(copy.width), static_cast<std::size_t>(copy.rows),
                         static_cast<std::size_t>(copy.planes)};
        volume.kind = cudaMemcpyDefault;
        check(cudaMemcpy3DAsync(&volume, stream_), "cudaMemcpy3DAsync");
    }

    void copy_plane(std::byte* to, const std::byte* from, const StridedCopy& copy) {
        if (copy.rows > 1 && has_usable_pitches(copy)) {
            return check(cudaMemcpy2DAsync(to, copy.to_row_pitch, from, copy.from_row_pitch, copy.width,
                                           copy.rows, cudaMemcpyDefault, stream_),
                         "cudaMemcpy2DAsync");
        }
        for (long row = 0; row < copy.rows; row++) {
            check(cudaMemcpyAsync(to + row * copy.to_row_pitch, from + row * copy.from_row_pitch, copy.width,
                                  cudaMemcpyDefault, stream_),
                  "cudaMemcpyAsync");
        }
    }

    int index_;
    long max_pitch_ = 0;
    cudaStream_t stream_ = nullptr;
    cudaEvent_t origin_ = nullptr;  // Ties the GPU's clock to the host's.
    std::chrono::steady_clock::time_point origin_time_;
    std::mutex mutex_;  // Keeps a launch between its two events.
    std::array<Timer, 64> timers_;
    std::size_t launches_ = 0;
};

}  // namespace

Device* open_cuda_device(int index) { return new CudaDevice(index); }

}  // namespace udop
