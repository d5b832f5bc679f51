#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace udop::editor {

/// A text that reads as `wanted`, and differs from `text` only where `wanted` differs from `parsed`, which
/// was read from `text`. So comments, spacing and the spelling of numbers survive, and a diff shows the edit
/// alone. Members come in the order of `wanted`.
std::string rewrite_json(std::string_view text, const Json& parsed, const Json& wanted);

}  // namespace udop::editor
