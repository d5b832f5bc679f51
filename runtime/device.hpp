#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace udop {

/// `planes` × `rows` runs of `width` bytes. Pitches are in bytes.
struct StridedCopy {
    std::byte* to = nullptr;
    const std::byte* from = nullptr;
    long width = 0;
    long rows = 1;
    long to_row_pitch = 0;
    long from_row_pitch = 0;
    long planes = 1;
    long to_plane_pitch = 0;
    long from_plane_pitch = 0;
};

/// An accelerator with its own memory and one in-order queue. Any thread may use it. Failures throw Error.
class Device {
public:
    virtual ~Device() = default;

    /// Null if there is no room.
    virtual std::byte* allocate(std::size_t bytes) = 0;
    virtual void release(std::byte* memory) noexcept = 0;

    /// Queues a copy. Either side may be in the host's memory, which must then stay until `synchronize`.
    virtual void copy(const StridedCopy& copy) = 0;
    virtual void zero(std::byte* memory, std::size_t bytes) = 0;

    /// Told when some work began on the device, and how many seconds it took.
    using Timed = std::function<void(std::chrono::steady_clock::time_point begin, double seconds)>;
    /// Calls `enqueue` with the native queue, and `timed`, unless that is empty, by the next `synchronize` at the latest.
    virtual void launch(const std::function<void(void* queue)>& enqueue, Timed timed) = 0;
    virtual void synchronize() = 0;
};

}  // namespace udop
