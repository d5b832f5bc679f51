#pragma once

#include "offload/runtime/extent.hpp"
#include "udop/offload/call.hpp"

namespace udop::offload {

/// Memory that goes to the device in one piece.
struct Span {
    Extent extent;
    /// It is one array, so the program will say when the host touches it, and it may stay on the device till then.
    bool is_lasting = false;
    bool is_written = false;
    /// It may hold what the program does not own, so only the bytes that a loop changed may come back.
    bool is_foreign = false;
};

/// A pointer that must be turned into the device's.
struct Pointer {
    Address place;
    Address within;  ///< An address in its span, which the pointer itself may lie just outside.
};

/// All that one execution of a loop can reach.
struct Footprint {
    std::vector<Span> spans;  ///< Sorted, and with no overlap.
    std::vector<Pointer> roots;
    std::vector<Pointer> stored;  ///< In the spans, sorted by place.
    bool is_apart = true;         ///< Nothing that is written is reached in two ways.
    const char* failure = nullptr;
};

Footprint find_footprint(const Site& site, const std::vector<Root>& roots, bool may_last);

}  // namespace udop::offload
