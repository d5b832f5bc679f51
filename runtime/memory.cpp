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
constexpr std::size_t smallest_pinned = 256 << 10;
constexpr std::size_t small_page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;

thread_local Memory::Reserve* this_threads_reserve = nullptr;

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
    // What may be pinned shares no page.
    const std::size_t unit = bytes >= smallest_pinned ? small_page : Memory::alignment;
    return static_cast<std::byte*>(std::aligned_alloc(unit, round_up(bytes, unit)));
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

bool Memory::Buffer::has_no_earlier_work() const {
    return memory_.device_ && memory_.device_->has_passed(allocation_.last_use);
}

// Pinning costs about as much as one slow copy, which an array that moves only once would not repay.
void Memory::Buffer::expect_transfer(std::size_t bytes, Device& device) const {
    if (allocation_.bytes < smallest_pinned) return;
    const std::scoped_lock lock(memory_.mutex_);
    Traffic& traffic = memory_.traffic_[allocation_.base];
    traffic.bytes += bytes;
    if (!traffic.pin && 2 * traffic.bytes >= 3 * allocation_.bytes)
        traffic.pin =
            device.pin(allocation_.base, round_up(allocation_.stagger + allocation_.bytes, small_page));
}

Memory::Reserve::Reserve(Memory& memory) : memory_(memory) { this_threads_reserve = this; }

Memory::Reserve::~Reserve() {
    close();
    for (const Allocation& allocation : kept_) memory_.recycle(allocation);
}

void Memory::Reserve::close() {
    if (this_threads_reserve == this) this_threads_reserve = nullptr;
}

Memory::~Memory() { shrink_pool_to(0); }

BufferPtr Memory::acquire(std::size_t bytes, ContentTag wanted) {
    const std::size_t used = std::exchange(bytes, size_class(bytes));
    const Allocation allocation = is_pooled(bytes)
                                      ? take_or_allocate(bytes, wanted)
                                      : Allocation{.base = allocate_aligned(bytes), .bytes = bytes};
    if (allocation.base == nullptr) {
        constexpr std::size_t mebibyte = 1 << 20;
        throw Error(std::string(device_ ? "the GPU" : "the host") +
                    " is out of memory: it has no room for another " +
                    std::to_string(round_up(used, mebibyte) / mebibyte) + " MiB");
    }
    if (!device_) fence(allocation.base, allocation.stagger + bytes, allocation.stagger, used);
    return std::make_shared<Buffer>(*this, allocation);
}

bool Memory::is_pooled(std::size_t bytes) const { return device_ || bytes >= smallest_pooled; }

Memory::Reserve* Memory::open_reserve() const {
    Reserve* const reserve = this_threads_reserve;
    return reserve != nullptr && &reserve->memory_ == this ? reserve : nullptr;
}

std::optional<Memory::Allocation> Memory::take(std::vector<Allocation>& free, std::size_t bytes,
                                               ContentTag wanted) {
    const auto fits = [&](const Allocation& other) { return other.bytes == bytes; };
    const auto is_wanted = [&](const Allocation& other) { return fits(other) && other.tag == wanted; };
    auto found = std::find_if(free.rbegin(), free.rend(), is_wanted);
    if (found == free.rend()) found = std::find_if(free.rbegin(), free.rend(), fits);
    if (found == free.rend()) return std::nullopt;
    Allocation allocation = *found;
    free.erase(std::next(found).base());
    if (allocation.tag != wanted) allocation.tag = untagged;
    return allocation;
}

Memory::Allocation Memory::take_or_allocate(std::size_t bytes, ContentTag wanted) {
    if (Reserve* reserve = open_reserve())
        if (const std::optional<Allocation> kept = take(reserve->kept_, bytes, wanted)) return *kept;

    const std::scoped_lock lock(mutex_);
    if (const std::optional<Allocation> pooled = take(pool_, bytes, wanted)) {
        pooled_bytes_ -= bytes;
        return *pooled;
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
    if (allocation.bytes >= smallest_pinned) traffic_.erase(allocation.base);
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

void Memory::recycle(Allocation allocation) {
    if (!is_pooled(allocation.bytes)) return release(allocation);
    if (device_) allocation.last_use = device_->mark();
    if (Reserve* reserve = open_reserve()) return reserve->kept_.push_back(allocation);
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
