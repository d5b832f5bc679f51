#include "opencl/queue.hpp"

#include <utility>

namespace udop::opencl {
namespace {

/// One side of a copy, as the calls for rectangles take it.
struct Side {
    Side(std::size_t offset, long row, long plane) : row_pitch(row), plane_pitch(plane) {
        origin = {offset % plane_pitch % row_pitch, offset % plane_pitch / row_pitch, offset / plane_pitch};
    }

    std::size_t row_pitch;
    std::size_t plane_pitch;
    Grid::Sizes origin{};
};

/// OpenCL checks even the pitches that a copy has no use for.
StridedCopy with_valid_pitches(StridedCopy copy) {
    if (copy.rows == 1) copy.to_row_pitch = copy.from_row_pitch = copy.width;
    if (copy.planes == 1) {
        copy.to_plane_pitch = copy.rows * copy.to_row_pitch;
        copy.from_plane_pitch = copy.rows * copy.from_row_pitch;
    }
    return copy;
}

std::chrono::nanoseconds stamp_of(const OwnedEvent& event, cl_profiling_info moment) {
    return std::chrono::nanoseconds(ask<cl_ulong>(clGetEventProfilingInfo, event.get(), moment));
}

}  // namespace

Queue::Queue(cl_context context, cl_device_id device, const AddressSpace& addresses)
    : context_(context), device_(device), addresses_(addresses) {
    cl_int status = CL_SUCCESS;
    queue_.reset(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status));
    check(status, "clCreateCommandQueue");
}

void Queue::launch(const Enqueue& enqueue, Device::Timed timed) {
    // Reading a timer only this much later lets the host run many launches ahead.
    constexpr std::size_t most_timers = 64;
    const std::scoped_lock lock(mutex_);
    if (timers_.size() >= most_timers) read_oldest_timer();
    open_timer_.reset();
    if (timed) open_timer_ = {.queued_at = std::chrono::steady_clock::now(), .timed = std::move(timed)};
    enqueue(this);
    if (open_timer_ && open_timer_->first) timers_.push_back(std::move(*open_timer_));
    queued_++;
    check(clFlush(queue_.get()), "clFlush");
}

void Queue::finish() {
    const std::scoped_lock lock(mutex_);
    check(clFinish(queue_.get()), "work on the device");
    passed_ = queued_.load();
    while (!timers_.empty()) read_oldest_timer();
}

void Queue::read_oldest_timer() {
    const Timer timer = std::move(timers_.front());
    timers_.pop_front();
    const OwnedEvent& last = timer.last ? timer.last : timer.first;
    cl_event awaited = last.get();
    check(clWaitForEvents(1, &awaited), "work on the device");
    const auto start = stamp_of(timer.first, CL_PROFILING_COMMAND_START);
    timer.timed(timer.queued_at + (start - stamp_of(timer.first, CL_PROFILING_COMMAND_QUEUED)),
                std::chrono::duration<double>(stamp_of(last, CL_PROFILING_COMMAND_END) - start).count());
}

void Queue::issue(const char* call, const std::function<cl_int(cl_event*)>& command) {
    cl_event event = nullptr;
    check(command(open_timer_ ? &event : nullptr), call);
    if (open_timer_) (open_timer_->first ? open_timer_->last : open_timer_->first).reset(event);
}

void Queue::run(cl_kernel kernel, const Grid& grid) {
    issue("a kernel's launch", [&](cl_event* event) {
        return clEnqueueNDRangeKernel(queue_.get(), kernel, grid.rank, grid.offset.data(), grid.global.data(),
                                      grid.local ? grid.local->data() : nullptr, 0, nullptr, event);
    });
}

void Queue::zero(Location to, std::size_t bytes) {
    // A driver may fill a pattern at a time.
    static constexpr std::array<std::byte, 64> zeros{};
    if (bytes == 0) return;
    const std::size_t pattern = (to.offset | bytes) % zeros.size() == 0 ? zeros.size() : 1;
    issue("clEnqueueFillBuffer", [&](cl_event* event) {
        return clEnqueueFillBuffer(queue_.get(), to.buffer, zeros.data(), pattern, to.offset, bytes, 0,
                                   nullptr, event);
    });
}

void Queue::show_to_host(cl_mem buffer, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    void* const mapped = clEnqueueMapBuffer(queue_.get(), buffer, CL_FALSE, CL_MAP_READ, 0, bytes, 0, nullptr,
                                            nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    check(clEnqueueUnmapMemObject(queue_.get(), buffer, mapped, 0, nullptr, nullptr),
          "clEnqueueUnmapMemObject");
}

void Queue::copy(const StridedCopy& copy) {
    if (copy.width == 0) return;
    const std::optional<Location> to = addresses_.locate(copy.to), from = addresses_.locate(copy.from);
    if (to && from && to->buffer == from->buffer) return copy_within_buffer(copy, *to);

    const StridedCopy valid = with_valid_pitches(copy);
    if (valid.to_plane_pitch % valid.to_row_pitch == 0 && valid.from_plane_pitch % valid.from_row_pitch == 0)
        return copy_volume(valid, to, from);
    StridedCopy plane = copy;
    plane.planes = 1;
    for (long index = 0; index < copy.planes; index++) {
        plane.to = copy.to + index * copy.to_plane_pitch;
        plane.from = copy.from + index * copy.from_plane_pitch;
        this->copy(plane);
    }
}

void Queue::copy_start(cl_mem to, cl_mem from, std::size_t bytes) {
    copy_volume(with_valid_pitches({.width = static_cast<long>(bytes)}), Location{to}, Location{from});
}

// Drivers refuse interleaved rectangles of one buffer as overlapping, though they share no byte.
void Queue::copy_within_buffer(const StridedCopy& copy, Location buffer) {
    StridedCopy out = copy, back = copy;
    out.to_row_pitch = back.from_row_pitch = copy.width;
    out.to_plane_pitch = back.from_plane_pitch = copy.width * copy.rows;
    out.planes = back.planes = 1;
    const OwnedBuffer between = make_buffer(context_, out.to_plane_pitch * copy.planes);

    const bool is_volume = copy.planes > 1 && copy.to_plane_pitch % copy.to_row_pitch == 0 &&
                           copy.from_plane_pitch % copy.from_row_pitch == 0;
    if (is_volume) out.planes = back.planes = copy.planes;
    for (long plane = 0; plane < copy.planes; plane += out.planes) {
        const Location dense{between.get(), static_cast<std::size_t>(plane * out.to_plane_pitch)};
        copy_volume(with_valid_pitches(out), dense, locate(copy.from + plane * copy.from_plane_pitch));
        copy_volume(with_valid_pitches(back),
                    Location{buffer.buffer, buffer.offset + plane * copy.to_plane_pitch}, dense);
    }
}

void Queue::copy_volume(const StridedCopy& copy, std::optional<Location> to, std::optional<Location> from) {
    const Side target(to ? to->offset : 0, copy.to_row_pitch, copy.to_plane_pitch);
    const Side source(from ? from->offset : 0, copy.from_row_pitch, copy.from_plane_pitch);
    const Grid::Sizes region{static_cast<std::size_t>(copy.width), static_cast<std::size_t>(copy.rows),
                             static_cast<std::size_t>(copy.planes)};
    const bool is_run = copy.rows == 1 && copy.planes == 1;
    cl_command_queue queue = queue_.get();
    issue("a copy", [&](cl_event* event) {
        if (is_run && !to)
            return clEnqueueReadBuffer(queue, from->buffer, CL_FALSE, from->offset, region[0], copy.to, 0,
                                       nullptr, event);
        if (is_run && !from)
            return clEnqueueWriteBuffer(queue, to->buffer, CL_FALSE, to->offset, region[0], copy.from, 0,
                                        nullptr, event);
        if (is_run)
            return clEnqueueCopyBuffer(queue, from->buffer, to->buffer, from->offset, to->offset, region[0],
                                       0, nullptr, event);
        if (!to)
            return clEnqueueReadBufferRect(queue, from->buffer, CL_FALSE, source.origin.data(),
                                           target.origin.data(), region.data(), source.row_pitch,
                                           source.plane_pitch, target.row_pitch, target.plane_pitch, copy.to,
                                           0, nullptr, event);
        if (!from)
            return clEnqueueWriteBufferRect(queue, to->buffer, CL_FALSE, target.origin.data(),
                                            source.origin.data(), region.data(), target.row_pitch,
                                            target.plane_pitch, source.row_pitch, source.plane_pitch,
                                            copy.from, 0, nullptr, event);
        return clEnqueueCopyBufferRect(
            queue, from->buffer, to->buffer, source.origin.data(), target.origin.data(), region.data(),
            source.row_pitch, source.plane_pitch, target.row_pitch, target.plane_pitch, 0, nullptr, event);
    });
}

}  // namespace udop::opencl
