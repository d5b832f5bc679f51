#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace udop {

inline constexpr long max_hosts = 1'000'000;

/// Expands "n[001-100]", "n[1-3,7]", "r[1-2]n[1-4]" or "a,b". Each name is safe as a word of a command line.
/// Throws Error.
std::vector<std::string> expand_host_names(std::string_view pattern);

}  // namespace udop
