#include <array>

#include "offload/runtime/extent.hpp"

namespace udop::offload {
namespace {

struct Local {
    const void* token;
    Extent extent;
};

// Those beyond it go unnoted, which only costs copies.
thread_local std::array<Local, 256> locals;
thread_local std::size_t count;

}  // namespace

std::optional<Extent> find_local(Address address) {
    for (std::size_t index = count; index-- > 0;)
        if (locals[index].extent.holds(address)) return locals[index].extent;
    return std::nullopt;
}

void note_local(const void* token, Extent extent) {
    if (count < locals.size()) locals[count++] = {token, extent};
}

std::optional<Extent> forget_local(const void* token) {
    for (std::size_t index = count; index-- > 0;)
        if (locals[index].token == token) return locals[count = index].extent;
    return std::nullopt;
}

}  // namespace udop::offload
