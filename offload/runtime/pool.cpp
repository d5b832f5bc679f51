#include "offload/runtime/pool.hpp"

#include <bit>

namespace udop::offload {
namespace {

constexpr std::size_t alignment = 256, largest_piece = 256 << 10, slab_bytes = 4 << 20;

std::size_t rounded(std::size_t bytes) {
    const std::size_t unit = std::max(alignment, std::bit_floor(bytes) / 16);
    return (bytes + unit - 1) / unit * unit;
}

}  // namespace

Address Pool::take(std::size_t bytes) {
    bytes = rounded(bytes);
    if (const auto spare = spare_.find(bytes); spare != spare_.end()) return spare_.extract(spare).mapped();
    if (bytes > largest_piece) return allocate(bytes);
    if (slab_.size() < bytes) {
        const Address slab = allocate(slab_bytes);
        if (slab == 0) return 0;
        slab_ = {slab, slab + slab_bytes};
    }
    return slab_.end -= bytes;
}

void Pool::give_back(Address memory, std::size_t bytes) { spare_.emplace(rounded(bytes), memory); }

Address Pool::allocate(std::size_t bytes) {
    // Spares of other sizes would pile up in a program whose arrays keep growing.
    for (auto spare = spare_.upper_bound(largest_piece); spare != spare_.end(); spare = spare_.erase(spare))
        backend_.release(bytes_at(spare->second));
    return address_of(backend_.allocate(bytes));
}

}  // namespace udop::offload
