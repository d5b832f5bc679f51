#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/backends/cuda_recorder.hpp"
#include "runtime/host_main.hpp"

namespace udop {
namespace {
using cuda::check, cuda::GraphRecorder;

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
        std::size_t free = 0;
        check(cudaMemGetInfo(&free, &capacity_), "cudaMemGetInfo");
        // A blocking stream, so that a kernel that launches on the default stream is still in order.
        stream_ = cuda::make_stream(cudaStreamDefault);
        uploads_ = cuda::make_stream(cudaStreamNonBlocking);
        downloads_ = cuda::make_stream(cudaStreamNonBlocking);
        for (Timer& timer : timers_) timer = {cuda::make_event(), cuda::make_event()};
        origin_ = cuda::make_event();
        stamp(origin_);
        check(cudaEventSynchronize(origin_.get()), "cudaEventSynchronize");
        origin_time_ = std::chrono::steady_clock::now();
    }

    CudaDevice(const CudaDevice&) = delete;
    CudaDevice& operator=(const CudaDevice&) = delete;
    ~CudaDevice() override { cudaSetDevice(index_); }

    // Freeing waits for the GPU, which would break another thread's capture.
    void release(std::byte* memory) noexcept override {
        const std::scoped_lock lock(mutex_);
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
        GraphRecorder* const recorder = GraphRecorder::of(stream_.get());
        if (recorder != nullptr && !(cuda::is_on_a_gpu(copy.from) && cuda::is_on_a_gpu(copy.to)))
            recorder->spoil_pass();
        launch([&](void* /*queue*/) { queue_copy(copy, stream_.get()); }, nullptr);
    }

    void zero(std::byte* memory, std::size_t bytes) override {
        launch(
            [&](void* /*queue*/) {
                check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "cudaMemsetAsync");
            },
            nullptr);
    }

    void launch(const Enqueue& enqueue, Timed timed) override {
        const std::scoped_lock lock(mutex_);
        select();
        // Reading a timer only when it comes round again lets the host run many launches ahead.
        Timer* const timer = timed ? &timers_[launches_++ % timers_.size()] : nullptr;
        if (timer != nullptr) read(*timer);
        const auto run = [&](const Enqueue& work) {
            if (timer != nullptr) stamp(timer->start);
            work(stream_.get());
            if (timer != nullptr) stamp(timer->stop);
        };
        GraphRecorder* const recorder = GraphRecorder::of(stream_.get());
        recorder != nullptr ? recorder->take(enqueue, run) : run(enqueue);
        if (timer != nullptr) timer->timed = std::move(timed);
        queued_++;
    }

    void synchronize() override {
        const std::scoped_lock lock(mutex_);
        select();
        check(cudaStreamSynchronize(stream_.get()), "work on the GPU");
        passed_ = queued_.load();
        for (Timer& timer : timers_) read(timer);
    }

    [[nodiscard]] std::size_t capacity() const override { return capacity_; }
    [[nodiscard]] Mark mark() const override { return queued_; }
    [[nodiscard]] bool has_passed(Mark mark) const override { return mark <= passed_; }

    void transfer(const StridedCopy& copy, Direction direction) override {
        if (GraphRecorder* recorder = GraphRecorder::of(stream_.get())) recorder->spoil_pass();
        select();
        cudaStream_t stream = (direction == Direction::to_device ? uploads_ : downloads_).get();
        queue_copy(copy, stream);
        check(cudaStreamSynchronize(stream), "a copy between the host and the GPU");
    }

    std::shared_ptr<void> pin(std::byte* pages, std::size_t bytes) override {
        select();
        if (!cuda::succeeds(cudaHostRegister(pages, bytes, cudaHostRegisterPortable))) return nullptr;
        return {pages, [index = index_](void* pinned) {
                    cudaSetDevice(index);
                    cuda::succeeds(cudaHostUnregister(pinned));
                }};
    }

    std::unique_ptr<Recorder> record() override { return std::make_unique<GraphRecorder>(stream_.get()); }

private:
    struct Timer {
        cuda::Event start;
        cuda::Event stop;
        Timed timed;
    };

    void select() const { check(cudaSetDevice(index_), "cudaSetDevice"); }

    void stamp(const cuda::Event& event) const {
        check(cudaEventRecord(event.get(), stream_.get()), "cudaEventRecord");
    }

    void read(Timer& timer) const {
        if (!timer.timed) return;
        check(cudaEventSynchronize(timer.stop.get()), "work on the GPU");
        const std::chrono::duration<double> since_origin(seconds_between(origin_, timer.start));
        std::exchange(timer.timed, nullptr)(
            origin_time_ + std::chrono::round<std::chrono::nanoseconds>(since_origin),
            seconds_between(timer.start, timer.stop));
    }

    static double seconds_between(const cuda::Event& from, const cuda::Event& to) {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, from.get(), to.get()), "cudaEventElapsedTime");
        return milliseconds / 1e3;
    }

    void queue_copy(const StridedCopy& copy, cudaStream_t stream) const {
        if (is_one_volume(copy)) return copy_volume(copy, stream);
        for (long plane = 0; plane < copy.planes; plane++)
            copy_plane(copy.to + plane * copy.to_plane_pitch, copy.from + plane * copy.from_plane_pitch, copy,
                       stream);
    }

    [[nodiscard]] bool has_usable_pitches(const StridedCopy& copy) const {
        return copy.to_row_pitch <= max_pitch_ && copy.from_row_pitch <= max_pitch_;
    }

    [[nodiscard]] bool is_one_volume(const StridedCopy& copy) const {
        return copy.planes > 1 && has_usable_pitches(copy) && copy.to_plane_pitch % copy.to_row_pitch == 0 &&
               copy.from_plane_pitch % copy.from_row_pitch == 0;
    }

    static void copy_volume(const StridedCopy& copy, cudaStream_t stream) {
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
        check(cudaMemcpy3DAsync(&volume, stream), "cudaMemcpy3DAsync");
    }

    void copy_plane(std::byte* to, const std::byte* from, const StridedCopy& copy,
                    cudaStream_t stream) const {
        if (copy.rows > 1 && has_usable_pitches(copy)) {
            return check(cudaMemcpy2DAsync(to, copy.to_row_pitch, from, copy.from_row_pitch, copy.width,
                                           copy.rows, cudaMemcpyDefault, stream),
                         "cudaMemcpy2DAsync");
        }
        for (long row = 0; row < copy.rows; row++) {
            check(cudaMemcpyAsync(to + row * copy.to_row_pitch, from + row * copy.from_row_pitch, copy.width,
                                  cudaMemcpyDefault, stream),
                  "cudaMemcpyAsync");
        }
    }

    int index_;
    long max_pitch_ = 0;
    std::size_t capacity_ = 0;
    cuda::Stream stream_;
    cuda::Stream uploads_;
    cuda::Stream downloads_;
    cuda::Event origin_;  // Ties the GPU's clock to the host's.
    std::chrono::steady_clock::time_point origin_time_;
    std::mutex
        mutex_;  // Keeps other threads off the stream between a launch's two events, and during a capture.
    std::array<Timer, 64> timers_;
    std::size_t launches_ = 0;
    std::atomic<Mark> queued_ = 0;
    std::atomic<Mark> passed_ = 0;
};

}  // namespace

Device* open_cuda_device(int index) { return new CudaDevice(index); }

}  // namespace udop
