#pragma once

#include <functional>

#include "cltrace/trace/records.hpp"

namespace udop::cltrace {

/// Hands on each whole record, and gives how many bytes those and the signature take. Throws Error for what is no trace.
std::size_t read_records(std::string_view bytes, const std::function<void(Record&)>& take);

}  // namespace udop::cltrace
