#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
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

    private:
        Memory& memory_;
        Allocation allocation_;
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
    [[nodiscard]] bool is_pooled(std::size_t bytes) const;
    Allocation take_or_allocate(std::size_t bytes, ContentTag wanted);
    Allocation allocate(std::size_t bytes);
    void release(const Allocation& allocation);
    void recycle(const Allocation& allocation);
    void shrink_pool_to(std::size_t bytes);

    std::unique_ptr<Device> device_;
    std::mutex mutex_;
    std::vector<Allocation> pool_;  // The least recently used first.
    std::size_t pooled_bytes_ = 0;
    std::size_t pool_limit_ = std::size_t{64} << 20;
    std::set<std::size_t> evicted_sizes_;
    std::size_t allocations_ = 0;
};

using BufferPtr = std::shared_ptr<Memory::Buffer>;

}  // namespace udop
