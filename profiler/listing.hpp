#pragma once

#include "profiler/stored_time.hpp"

namespace udop {

/// The rows for people, under a line of headings.
std::string table_of(const std::vector<StoredTime>& rows);

/// The keys of the rows that one of the words names: by its ID, UDOP, kernel, hardware, kind or source.
/// Throws DiagnosticError if a word names none.
std::vector<std::string> keys_matching(const std::vector<StoredTime>& rows,
                                       const std::vector<std::string>& words);

}  // namespace udop
