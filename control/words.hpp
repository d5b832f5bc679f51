#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Small helpers for commands, the environment and messages.
namespace udop::control {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more);
/// The pieces between any of the separators, without the empty ones.
Words split(std::string_view text, std::string_view separators);
std::string join(const Words& words, std::string_view separator);
/// "a, b and c".
std::string listed(const Words& words);
/// "1 node", "2 nodes".
std::string counted(long count, const std::string& noun);

std::optional<std::string> variable(const std::string& name);
/// The names in the environment that start thus.
Words variables_like(std::string_view prefix);
void set_variable(const std::string& name, const std::string& value);
void set_unless_set(const std::string& name, const std::string& value);

/// Seconds on a clock that never jumps.
double now();

}  // namespace udop::control
