// Stands in front of the C library's allocator, and keeps a bit for each address at which a block starts. That takes no lock.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstring>

#include "offload/runtime/extent.hpp"

namespace udop::offload {
namespace {

using Word = std::atomic<std::uint64_t>;

constexpr Address grain = 16, word_span = 64 * grain, sheet_span = 1UL << 30, all_addresses = 1UL << 48;
constexpr std::size_t sheet_bytes = sheet_span / word_span * sizeof(Word);

std::array<std::atomic<Word*>, all_addresses / sheet_span> sheets;
std::atomic<std::size_t> largest_block;

Word* word_for(Address address, bool may_add) {
    if (address >= all_addresses) return nullptr;
    std::atomic<Word*>& entry = sheets[address / sheet_span];
    Word* sheet = entry.load(std::memory_order_acquire);
    if (sheet == nullptr && may_add) {
        void* const fresh = mmap(nullptr, sheet_bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (fresh == MAP_FAILED) return nullptr;
        if (entry.compare_exchange_strong(sheet, static_cast<Word*>(fresh)))
            sheet = static_cast<Word*>(fresh);
        else
            munmap(fresh, sheet_bytes);
    }
    return sheet == nullptr ? nullptr : sheet + address % sheet_span / word_span;
}

std::uint64_t bit_for(Address address) { return 1UL << (address % word_span / grain); }

void* marked(void* block, std::size_t bytes) {
    const Address address = address_of(block);
    if (block == nullptr || address % grain != 0) return block;
    const std::size_t usable = malloc_usable_size(block);
    // Old pointers in the slack would be followed as if they were rows.
    std::memset(static_cast<char*>(block) + bytes, 0, usable - bytes);
    for (std::size_t largest = largest_block;
         largest < usable && !largest_block.compare_exchange_weak(largest, usable);) {
    }
    if (Word* const word = word_for(address, true))
        word->fetch_or(bit_for(address), std::memory_order_relaxed);
    return block;
}

bool unmark(void* block) {
    const Address address = address_of(block);
    Word* const word = address % grain == 0 ? word_for(address, false) : nullptr;
    return word != nullptr &&
           (word->fetch_and(~bit_for(address), std::memory_order_relaxed) & bit_for(address)) != 0;
}

std::size_t padded(std::size_t bytes) { return bytes == SIZE_MAX ? bytes : bytes + 1; }

/// The function that ours hides.
template <auto Ours>
auto* next(const char* name) {
    static std::atomic<void*> found;
    if (found.load(std::memory_order_relaxed) == nullptr) found = dlsym(RTLD_NEXT, name);
    return reinterpret_cast<decltype(Ours)>(found.load(std::memory_order_relaxed));
}

}  // namespace

std::optional<Extent> find_heap_block(Address address) {
    std::uint64_t wanted = bit_for(address) * 2 - 1;
    for (Address base = address / word_span * word_span;
         base > 0 && address - base <= largest_block + word_span; base -= word_span, wanted = ~0UL) {
        const Word* const word = word_for(base, false);
        if (word == nullptr) base = std::max(base / sheet_span * sheet_span, word_span);
        const std::uint64_t starts = word == nullptr ? 0 : word->load(std::memory_order_relaxed) & wanted;
        if (starts == 0) continue;
        const Address begin = base + (std::bit_width(starts) - 1) * grain;
        const Extent block{begin, begin + malloc_usable_size(bytes_at(begin))};
        return block.holds(address) ? std::optional(block) : std::nullopt;
    }
    return std::nullopt;
}

}  // namespace udop::offload

// They are weak, so that a program's own allocator wins. NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
using udop::offload::marked, udop::offload::next, udop::offload::padded, udop::offload::unmark;

[[gnu::weak]] void* malloc(std::size_t bytes) {
    return marked(next<&malloc>("malloc")(padded(bytes)), bytes);
}

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
    return marked(next<&calloc>("calloc")(padded(bytes), 1), bytes);
}

[[gnu::weak]] void free(void* block) {
    if (block == nullptr) return;
    unmark(block);
    next<&free>("free")(block);
}

[[gnu::weak]] void* realloc(void* block, std::size_t bytes) {
    const bool was_marked = block != nullptr && unmark(block);
    if (block != nullptr && bytes == 0) return next<&realloc>("realloc")(block, 0);
    void* const moved = next<&realloc>("realloc")(block, padded(bytes));
    if (moved == nullptr && was_marked) marked(block, malloc_usable_size(block));
    return marked(moved, bytes);
}

[[gnu::weak]] void* memalign(std::size_t alignment, std::size_t bytes) {
    return marked(next<&memalign>("memalign")(alignment, padded(bytes)), bytes);
}

[[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t bytes) {
    return memalign(alignment, bytes);
}

[[gnu::weak]] int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) {
    const int status = next<&posix_memalign>("posix_memalign")(block, alignment, padded(bytes));
    if (status == 0) marked(*block, bytes);
    return status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
