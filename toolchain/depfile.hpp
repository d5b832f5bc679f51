#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace udop {

/// The prerequisites in the rule that a compiler writes for -MD, less those that it lists as targets too.
std::vector<std::string> parse_depfile(std::string_view text);

std::string make_depfile(std::string_view target, const std::vector<std::string>& prerequisites);

}  // namespace udop
