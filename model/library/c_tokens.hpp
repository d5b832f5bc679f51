#pragma once

#include <string_view>
#include <vector>

namespace udop {

/// A C, C++ or CUDA source in pieces, each a view of it.
struct CTokens {
    /// Names, literals, "::", "->" and single characters. Comments and preprocessor lines are left out.
    std::vector<std::string_view> code;
    std::vector<std::string_view> comment_lines;  ///< What follows the slashes on each `///` line.
    std::vector<std::string_view> includes;       ///< The name in each `#include "…"`.
};

/// Reads every branch of an `#if`, but for `#if 0` and for branches that would unbalance the brackets.
CTokens tokenize_c(std::string_view source);

}  // namespace udop
