#pragma once

#include <functional>
#include <string_view>

namespace udop {

/// Gets a line, without its newline, for each step that takes time.
using Progress = std::function<void(std::string_view)>;

}  // namespace udop
