#include "runtime/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <string>
#include <utility>

#include "base/error.hpp"

// These exist only in a program built with the address sanitizer, as by `udopc --debug`.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
// NOLINTEND(readability-identifier-naming)

namespace udop {
namespace {

constexpr std::size_t smallest_pooled = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

// Sixteen sizes to an octave let tokens of slightly different sizes share buffers.
std::size_t size_class(std::size_t bytes) {
    return round_up(std::max<std::size_t>(bytes, 1), std::max(std::bit_floor(bytes) / 16, Memory::alignment));
}

// Arrays that are swept together would fight over cache sets if they all began at one alignment.
std::size_t stagger_of(std::size_t allocation, std::size_t bytes) {
    const std::size_t step = 5 * Memory::alignment + (bytes >= huge_page ? 17 * 4096 : 0);
    return allocation % 16 * step;
}

std::byte* map_huge_pages(std::size_t bytes) {
    void* mapping =
        mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    const auto address = reinterpret_cast<std::uintptr_t>(mapping);
    const std::size_t lead = round_up(address, huge_page) - address;
    std::byte* base = static_cast<std::byte*>(mapping) + lead;
    if (lead > 0) munmap(mapping, lead);
    munmap(base + bytes, huge_page - lead);
    madvise(base, bytes, MADV_HUGEPAGE);
    return base;
}

std::byte* allocate_aligned(std::size_t bytes) {
    return static_cast<std::byte*>(std::aligned_alloc(Memory::alignment, bytes));
}

/// Has the sanitizer, if there is one, report any access to the allocation outside the part in use.
void fence(std::byte* base, std::size_t size, std::size_t used_from, std::size_t used_size) {
    if (__asan_poison_memory_region == nullptr) return;
    __asan_poison_memory_region(base, size);
    __asan_unpoison_memory_region(base + used_from, used_size);
}

}  // namespace

ContentTag fresh_tag() {
    static std::atomic<ContentTag> last = untagged;
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

Memory::~Memory() { shrink_pool_to(0); }

BufferPtr Memory::acquire(std::size_t bytes, ContentTag wanted) {
    const std::size_t used = std::exchange(bytes, size_class(bytes));
    const Allocation allocation = is_pooled(bytes)
                                      ? take_or_allocate(bytes, wanted)
                                      : Allocation{.base = allocate_aligned(bytes), .bytes = bytes};
    if (allocation.base == nullptr) {
        throw Error(std::string(device_ ? "the GPU" : "the host") + " is out of memory: it has no room for " +
                    std::to_string(bytes) + " more bytes");
    }
    if (!device_) fence(allocation.base, allocation.stagger + bytes, allocation.stagger, used);
    return std::make_shared<Buffer>(*this, allocation);
}

bool Memory::is_pooled(std::size_t bytes) const { return device_ || bytes >= smallest_pooled; }

Memory::Allocation Memory::take_or_allocate(std::size_t bytes, ContentTag wanted) {
    const std::scoped_lock lock(mutex_);
    const auto fits = [&](const Allocation& free) { return free.bytes == bytes; };
    const auto is_wanted = [&](const Allocation& free) { return fits(free) && free.tag == wanted; };
    auto found = std::find_if(pool_.rbegin(), pool_.rend(), is_wanted);
    if (found == pool_.rend()) found = std::find_if(pool_.rbegin(), pool_.rend(), fits);
    if (found != pool_.rend()) {
        Allocation allocation = *found;
        pool_.erase(std::next(found).base());
        pooled_bytes_ -= bytes;
        if (allocation.tag != wanted) allocation.tag = untagged;
        return allocation;
    }

    // Missing a size that was evicted shows that the pool is too small for the program's steady state.
    if (evicted_sizes_.erase(bytes) > 0) pool_limit_ += bytes;
    shrink_pool_to(pool_limit_);
    if (const Allocation allocation = allocate(bytes); allocation.base != nullptr) return allocation;
    shrink_pool_to(0);
    return allocate(bytes);
}

Memory::Allocation Memory::allocate(std::size_t bytes) {
    if (device_) return {.base = device_->allocate(bytes), .bytes = bytes};
    const std::size_t stagger = stagger_of(allocations_++, bytes);
    std::byte* base = bytes >= huge_page ? map_huge_pages(round_up(bytes + stagger, huge_page))
                                         : allocate_aligned(bytes + stagger);
    return {.base = base, .stagger = stagger, .bytes = bytes};
}

void Memory::release(const Allocation& allocation) {
    if (device_) {
        device_->release(allocation.base);
    } else if (allocation.bytes >= huge_page) {
        const std::size_t mapped = round_up(allocation.bytes + allocation.stagger, huge_page);
        fence(allocation.base, mapped, 0, mapped);
        munmap(allocation.base, mapped);
    } else {
        std::free(allocation.base);
    }
}

void Memory::recycle(const Allocation& allocation) {
    if (!is_pooled(allocation.bytes)) return release(allocation);
    const std::scoped_lock lock(mutex_);
    pool_.push_back(allocation);
    pooled_bytes_ += allocation.bytes;
}

void Memory::shrink_pool_to(std::size_t bytes) {
    auto kept = pool_.begin();
    for (; pooled_bytes_ > bytes; ++kept) {
        pooled_bytes_ -= kept->bytes;
        evicted_sizes_.insert(kept->bytes);
        release(*kept);
    }
    pool_.erase(pool_.begin(), kept);
}

}  // namespace udop
