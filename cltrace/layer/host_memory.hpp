#pragma once

#include <optional>

#include "cltrace/trace/records.hpp"

namespace udop::cltrace {

/// With a fingerprint of a few kilobytes from all over it. The memory must be readable.
HostRange look_at(HostRange range);

// These are for memory that the program may have freed or protected since, and then give nothing.
std::optional<std::uint64_t> fingerprint_now(const HostRange& range);
std::optional<std::uint64_t> whole_hash_now(const HostRange& range);

}  // namespace udop::cltrace
