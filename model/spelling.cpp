#include "model/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace udop {
namespace {

constexpr std::size_t most_edits = 2;
constexpr std::size_t most_listed = 30;

bool is_same_letter(char a, char b) {
    const auto folded = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return folded(a) == folded(b);
}

/// Whether so many insertions, deletions, replacements and swaps of neighbours lead from `a` to `b`, ignoring case.
bool are_within(std::size_t edits, std::string_view a, std::string_view b) {
    if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
    const auto [in_a, in_b] = std::ranges::mismatch(a, b, is_same_letter);
    a = {in_a, a.end()};
    b = {in_b, b.end()};
    if (a.empty() || b.empty()) return true;
    if (edits == 0) return false;
    const auto after = [&](std::size_t of_a, std::size_t of_b) {
        return are_within(edits - 1, a.substr(of_a), b.substr(of_b));
    };
    const bool are_swapped =
        a.size() > 1 && b.size() > 1 && is_same_letter(a[0], b[1]) && is_same_letter(a[1], b[0]);
    return after(1, 1) || after(1, 0) || after(0, 1) || (are_swapped && after(2, 2));
}

}  // namespace

std::optional<std::string> closest_spelling(std::string_view name,
                                            const std::vector<std::string>& candidates) {
    for (std::size_t edits = 0; edits <= most_edits; edits++)
        for (const std::string& candidate : candidates)
            if (3 * edits <= std::max(name.size(), candidate.size()) && are_within(edits, name, candidate))
                return candidate;
    return std::nullopt;
}

std::string spelling_hint(std::string_view name, const std::vector<std::string>& candidates,
                          std::string_view intro) {
    if (candidates.empty()) return {};
    if (const auto closest = closest_spelling(name, candidates))
        return fmt::format("did you mean '{}'?", *closest);
    if (candidates.size() <= most_listed) return fmt::format("{} {}", intro, fmt::join(candidates, ", "));
    return fmt::format("{} {} and {} more", intro, fmt::join(std::span(candidates).first(most_listed), ", "),
                       candidates.size() - most_listed);
}

}  // namespace udop
