#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "opencl/address_space.hpp"
#include "runtime/device.hpp"

namespace udop::opencl {

/// The work-items of a launch. Without `local`, the driver chooses the work-groups.
struct Grid {
    using Sizes = std::array<std::size_t, 3>;

    cl_uint rank = 1;
    Sizes offset{};
    Sizes global{1, 1, 1};
    std::optional<Sizes> local;
};

/// An in-order command queue. It is the "native queue" that a kernel's code gets from an OpenCL Device.
class Queue {
public:
    Queue(cl_context context, cl_device_id device, const AddressSpace& addresses);

    [[nodiscard]] cl_context context() const { return context_; }
    [[nodiscard]] cl_device_id device() const { return device_; }
    /// Of an address on this device.
    [[nodiscard]] Location locate(const void* address) const { return addresses_.locate(address).value(); }

    /// As in Device. These lock the queue.
    void launch(const Enqueue& enqueue, Device::Timed timed);
    void finish();
    [[nodiscard]] Device::Mark mark() const { return queued_; }
    [[nodiscard]] bool has_passed(Device::Mark mark) const { return mark <= passed_; }

    // These are for the `enqueue` of a launch.
    void run(cl_kernel kernel, const Grid& grid);
    void copy(const StridedCopy& copy);
    void copy_start(cl_mem to, cl_mem from, std::size_t bytes);
    void zero(Location to, std::size_t bytes);
    /// Brings the memory of a CL_MEM_USE_HOST_PTR buffer up to date, where the driver works on a copy.
    void show_to_host(cl_mem buffer, std::size_t bytes);

private:
    struct Timer {
        std::chrono::steady_clock::time_point queued_at;
        OwnedEvent first;
        OwnedEvent last;  ///< Null where the launch had one command.
        Device::Timed timed;
    };

    void issue(const char* call, const std::function<cl_int(cl_event*)>& command);
    void copy_within_buffer(const StridedCopy& copy, Location buffer);
    void copy_volume(const StridedCopy& copy, std::optional<Location> to, std::optional<Location> from);
    void read_oldest_timer();

    cl_context context_;
    cl_device_id device_;
    const AddressSpace& addresses_;
    OwnedQueue queue_;
    std::mutex mutex_;
    std::optional<Timer> open_timer_;
    std::deque<Timer> timers_;
    std::atomic<Device::Mark> queued_ = 0;
    std::atomic<Device::Mark> passed_ = 0;
};

}  // namespace udop::opencl
