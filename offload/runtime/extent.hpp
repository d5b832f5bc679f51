#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

// Which array an address lies in.
namespace udop::offload {

using Address = std::uintptr_t;

/// Below it lie only the members of a null pointer.
constexpr Address first_page = 4096;

inline std::byte* bytes_at(Address address) {
    return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}
inline Address address_of(const volatile void* pointer) { return reinterpret_cast<Address>(pointer); }

struct Extent {
    Address begin = 0;
    Address end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
    [[nodiscard]] bool holds(Address address) const { return begin <= address && address < end; }
    bool operator==(const Extent&) const = default;
};

/// From malloc and its kin, and so from `new`. A block has a spare byte, so that it holds its own end.
std::optional<Extent> find_heap_block(Address address);

/// A static variable, by the symbol table of its program or library.
std::optional<Extent> find_symbol(Address address);

/// One of this thread's local variables that were noted, each under a token of its own.
std::optional<Extent> find_local(Address address);
void note_local(const void* token, Extent extent);
std::optional<Extent> forget_local(const void* token);

}  // namespace udop::offload
