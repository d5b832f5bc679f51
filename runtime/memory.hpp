#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "runtime/device.hpp"

namespace udop {

/// Names what a buffer holds, so that whoever gets it back from the pool need not write that again.
using ContentTag = std::uint64_t;
inline constexpr ContentTag untagged = 0;
ContentTag fresh_tag();

/// The host's memory or one device's, with a pool of buffers. It must outlive them.
class Memory {
    struct Allocation {
        std::byte* base = nullptr;
        std::size_t stagger = 0;
        std::size_t bytes = 0;
        ContentTag tag = untagged;
        Device::Mark last_use = 0;  ///< Of its last owner, whose work may still be queued.
    };

public:
    static constexpr std::size_t alignment = 64;

    class Buffer {
    public:
        Buffer(Memory& memory, const Allocation& allocation) : memory_(memory), allocation_(allocation) {}
        Buffer(const Buffer&) = delete;
        Buffer& operator=(const Buffer&) = delete;
        ~Buffer() { memory_.recycle(allocation_); }

        [[nodiscard]] std::byte* data() const { return allocation_.base + allocation_.stagger; }
        [[nodiscard]] Memory& memory() const { return memory_; }
        [[nodiscard]] ContentTag tag() const { return allocation_.tag; }
        void set_tag(ContentTag tag) { allocation_.tag = tag; }

        /// Whether it is on a device that has done all the work of its earlier owners.
        [[nodiscard]] bool has_no_earlier_work() const;
        /// Before a copy between it and a device. Once it has been through more than one full copy, it is pinned.
        void expect_transfer(std::size_t bytes, Device& device) const;

    private:
        Memory& memory_;
        Allocation allocation_;
    };

    /// Takes the buffers that the thread which made it lets go of, and until `close` gives them back to that thread.
    /// They return to the pool only when it ends, so recorded work may go on using them.
    class Reserve {
    public:
        explicit Reserve(Memory& memory);
        Reserve(const Reserve&) = delete;
        Reserve& operator=(const Reserve&) = delete;
        ~Reserve();

        void close();

    private:
        friend class Memory;

        Memory& memory_;
        std::vector<Allocation> kept_;
    };

    explicit Memory(std::unique_ptr<Device> device = nullptr) : device_(std::move(device)) {}
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    /// Null for the host's memory.
    [[nodiscard]] Device* device() const { return device_.get(); }

    /// The result has the `wanted` tag, and its old contents, if the pool had such a buffer. Throws Error.
    std::shared_ptr<Buffer> acquire(std::size_t bytes, ContentTag wanted = untagged);

private:
    struct Traffic {
        std::size_t bytes = 0;
        std::optional<std::shared_ptr<void>> pin;  ///< Once it has been tried.
    };

    static std::optional<Allocation> take(std::vector<Allocation>& free, std::size_t bytes,
                                          ContentTag wanted);
    [[nodiscard]] Reserve* open_reserve() const;
    [[nodiscard]] bool is_pooled(std::size_t bytes) const;
    Allocation take_or_allocate(std::size_t bytes, ContentTag wanted);
    Allocation allocate(std::size_t bytes);
    void release(const Allocation& allocation);
    void recycle(Allocation allocation);
    void shrink_pool_to(std::size_t bytes);

    std::unique_ptr<Device> device_;
    std::mutex mutex_;
    std::vector<Allocation> pool_;  // The least recently used first.
    std::size_t pooled_bytes_ = 0;
    std::size_t pool_limit_ = std::size_t{64} << 20;
    std::set<std::size_t> evicted_sizes_;
    std::size_t allocations_ = 0;
    std::map<const std::byte*, Traffic> traffic_;  // By base.
};

using BufferPtr = std::shared_ptr<Memory::Buffer>;

}  // namespace udop
