#pragma once

#include <span>
#include <string_view>
#include <vector>

// What the scanners of C and of Fortran both do with a run of tokens.
namespace udop::tokens {

using Tokens = std::span<const std::string_view>;

/// Whether '<' and '>' count as brackets, as they do in a C++ declaration.
enum class Angles { operators, brackets };

/// The token at `index`, or an empty one past the end.
std::string_view at(Tokens tokens, std::size_t index);
/// The index after the token at `index` or, if that opens a bracket, after its partner. At most the size.
std::size_t skip(Tokens tokens, std::size_t index, Angles angles = Angles::operators);
/// What stands between the bracket at `index` and its partner.
Tokens inside(Tokens tokens, std::size_t index, Angles angles = Angles::operators);
/// The first `token` outside brackets, or the size.
std::size_t find(Tokens tokens, std::string_view token, Angles angles = Angles::operators);
/// The pieces between commas outside brackets. None for no tokens.
std::vector<Tokens> split_list(Tokens tokens, Angles angles = Angles::operators);

}  // namespace udop::tokens
