#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "editor/timeline/trace.hpp"

namespace udop::editor {

/// Reads a file in Chrome's trace format. `carry_on` hears now and then what share has been read; if it
/// says no, the result is nothing. Throws Error.
std::optional<Trace> read_trace(const std::filesystem::path& file,
                                const std::function<bool(double share)>& carry_on);

}  // namespace udop::editor
