#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

#include "opencl/calls.hpp"

namespace udop::opencl {

/// A byte of a buffer.
struct Location {
    cl_mem buffer = nullptr;
    std::size_t offset = 0;
};

/// Gives a context's buffers addresses, since the runtime counts with pointers and OpenCL has only handles. Each
/// buffer gets a range that is reserved and never mapped, so no address can be taken for one of the host's.
class AddressSpace {
public:
    AddressSpace(cl_context context, std::size_t capacity) : context_(context), capacity_(capacity) {}
    AddressSpace(const AddressSpace&) = delete;
    AddressSpace& operator=(const AddressSpace&) = delete;
    ~AddressSpace();

    /// Null if there is no room.
    std::byte* allocate(std::size_t bytes);
    void release(std::byte* base) noexcept;

    /// Nothing for an address in the host's memory.
    [[nodiscard]] std::optional<Location> locate(const void* address) const;

private:
    struct Range {
        std::size_t bytes = 0;
        OwnedBuffer buffer;
    };

    cl_context context_;
    std::size_t capacity_;
    std::size_t used_ = 0;
    mutable std::mutex mutex_;
    std::map<std::byte*, Range, std::less<>> ranges_;
};

}  // namespace udop::opencl
