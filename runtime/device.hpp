#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <typeinfo>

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

/// Puts work on a device's native queue.
using Enqueue = std::function<void(void* queue)>;

/// Notes what the thread that made it queues on a device, pass by pass. That work is done as usual.
class Recorder {
public:
    virtual ~Recorder() = default;

    /// False if the work cannot be recorded. The first pass is only watched for that.
    virtual bool end_pass() = 0;
    /// Whether the last so many passes queued just what as many before them did, and all of it within the device.
    [[nodiscard]] virtual bool has_period(long passes) const = 0;
    /// What queues those passes again, `times` over, and may outlive the recorder. Empty if that fails.
    virtual Enqueue compile(long passes, long times) = 0;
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
    /// Whether either side of a copy may lie in that other device too.
    [[nodiscard]] virtual bool reaches(const Device& other) const { return typeid(*this) == typeid(other); }
    virtual void zero(std::byte* memory, std::size_t bytes) = 0;

    /// Told when some work began on the device, and how many seconds it took.
    using Timed = std::function<void(std::chrono::steady_clock::time_point begin, double seconds)>;
    /// Calls `enqueue` with the native queue, and `timed`, unless that is empty, by the next `synchronize` at the latest.
    virtual void launch(const Enqueue& enqueue, Timed timed) = 0;
    virtual void synchronize() = 0;

    // The rest only makes things faster.

    [[nodiscard]] virtual std::size_t capacity() const { return std::numeric_limits<std::size_t>::max(); }

    /// Names the work that has been queued so far.
    using Mark = long;
    [[nodiscard]] virtual Mark mark() const { return 0; }
    /// Whether a `synchronize` has shown that work to be done.
    [[nodiscard]] virtual bool has_passed(Mark /*mark*/) const { return false; }

    enum class Direction { to_device, to_host };
    /// Copies beside the queue's work, none of which may touch those bytes. It is complete on return.
    virtual void transfer(const StridedCopy& bytes, Direction /*direction*/) {
        copy(bytes);
        synchronize();
    }

    /// Locks whole pages of the host's memory for faster copies, while the result lives. Null if it cannot.
    virtual std::shared_ptr<void> pin(std::byte* /*pages*/, std::size_t /*bytes*/) { return nullptr; }

    /// Null if it cannot record. A thread has one at a time, and must be the one to destroy it.
    virtual std::unique_ptr<Recorder> record() { return nullptr; }
};

}  // namespace udop
