#include "opencl/address_space.hpp"

#include <sys/mman.h>

namespace udop::opencl {

AddressSpace::~AddressSpace() {
    while (!ranges_.empty()) release(ranges_.begin()->first);
}

std::byte* AddressSpace::allocate(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    // Drivers allocate on first use, which is too late for the pool to make room.
    if (bytes > capacity_ - used_) return nullptr;
    OwnedBuffer buffer(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    if (!buffer) return nullptr;
    void* const range = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) return nullptr;
    used_ += bytes;
    return ranges_.emplace(static_cast<std::byte*>(range), Range{bytes, std::move(buffer)}).first->first;
}

void AddressSpace::release(std::byte* base) noexcept {
    const std::scoped_lock lock(mutex_);
    const auto range = ranges_.find(base);
    used_ -= range->second.bytes;
    munmap(base, range->second.bytes);
    ranges_.erase(range);
}

std::optional<Location> AddressSpace::locate(const void* address) const {
    const auto* const byte = static_cast<const std::byte*>(address);
    const std::scoped_lock lock(mutex_);
    const auto after = ranges_.upper_bound(byte);
    if (after == ranges_.begin()) return std::nullopt;
    const auto& [base, range] = *std::prev(after);
    const auto offset = static_cast<std::size_t>(byte - base);
    return offset < range.bytes ? std::optional(Location{range.buffer.get(), offset}) : std::nullopt;
}

}  // namespace udop::opencl
