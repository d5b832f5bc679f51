#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace udop {

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> closest_spelling(std::string_view name,
                                            const std::vector<std::string>& candidates);

/// "did you mean 'Show'?" if a candidate is close to `name`, else "<intro> a, b, c", or nothing for none.
/// A long list ends in "and 12 more".
std::string spelling_hint(std::string_view name, const std::vector<std::string>& candidates,
                          std::string_view intro);

}  // namespace udop
