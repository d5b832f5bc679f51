#pragma once

#include <string>

namespace udop::opencl {

/// A driver's log with each message as "file:line:column: error: …", by the source's `#line` marks. Each line comes
/// after a line break.
std::string tidy_log(const std::string& log, const std::string& source);

}  // namespace udop::opencl
