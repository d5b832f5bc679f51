#pragma once

#include <cstddef>
#include <span>

namespace udop {

/// Whether some of the machine's memory is nearer to one processor than to another.
bool has_several_memory_nodes();

/// Moves the huge pages that lie wholly in the range to the memory nearest the calling thread, and tells
/// whether the system agreed to.
bool move_to_this_processor(std::span<std::byte> range);

}  // namespace udop
