#pragma once

#include <string>
#include <string_view>

#include "model/diagnostic.hpp"

namespace udop {

/// As `spelling_hint`, among names that may be as many as a graph's nodes. Only the first findings get one, or a
/// mistake in every node would take a time that grows with the square of their number.
template <class Lister>
std::string hint_among(const Diagnostics& diagnostics, std::string_view name, const Lister& list_names,
                       std::string_view intro) {
    constexpr std::size_t most_hinted = 100;
    return diagnostics.all().size() < most_hinted ? spelling_hint(name, list_names(), intro) : "";
}

}  // namespace udop
