#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "runtime/block.hpp"

// Filling, measuring and comparing the elements of blocks in the host's memory.
namespace udop::examiner {

/// What a kernel finds where it has no business. No one value would do: `max` passes over a NaN and over
/// what is low, and a sum over zeros.
enum class Poison {
    zero,
    pattern,  ///< A NaN, or for integers 0xA5 in each byte.
    high,
    low,
};
inline constexpr std::array harsh_poisons{Poison::pattern, Poison::high, Poison::low};

void fill(std::span<std::byte> bytes, ElementType type, Poison poison);
void fill(Block& block, const Box& box, Poison poison);
/// The first element that is not the poison, or null.
const std::byte* find_other_than(Poison poison, std::span<const std::byte> bytes, ElementType type);
bool holds(const Block& block, const Point& at, Poison poison);

/// Calls `visit` with the first point of each run of the box along its last axis, and the run's length.
template <class Visitor>
void for_each_row(Box box, Visitor&& visit) {
    if (box.empty()) return;
    const int last = box.rank() - 1;
    const long length = last < 0 ? 1 : box.extent(last);
    if (last >= 0) box.end[last] = box.begin[last] + 1;
    for_each_point(box, [&](const Point& first) { visit(first, length); });
}

template <class Element>
std::span<Element> row_of(const Block& block, const Point& first, long length) {
    return {reinterpret_cast<Element*>(block.address(first)), static_cast<std::size_t>(length)};
}

/// How far apart two finite floating-point numbers may be. With none, their bits must match.
struct Slack {
    double relative = 0;
    double absolute = 0;

    [[nodiscard]] bool is_none() const { return relative == 0 && absolute == 0; }
};

/// The first point of `found`'s box at which the two differ. All NaNs are alike, as their bits are not kept.
std::optional<Point> first_mismatch(const Block& found, const Block& expected, const Slack& slack);

/// These pass over what is not finite.
double mean_magnitude(const Block& block);
double largest_magnitude(const Block& block);
double largest_gap(const Block& a, const Block& b);

bool is_finite(const Block& block, const Point& at);
std::string element_text(const Block& block, const Point& at);

}  // namespace udop::examiner
