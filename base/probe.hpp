#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string_view>

#include "base/dataflow.hpp"

// What the hosts and the control program agree on for `launch.sh --probe`. Each host writes one file of parts
// for each probe. The files last only until they are joined, and all hosts have one byte order.
namespace udop {

/// A scalar port's probe keeps this many of its last values.
inline constexpr std::size_t most_probed_values = 100'000;

/// A scalar port's parts are these, in the order in which each copy of the node made them.
struct ProbedValue {
    long firing = 0;
    std::array<std::byte, 16> bytes{};
};

/// An array port's parts are these, each followed by the points of its box in row-major order.
struct ProbedPiece {
    long firing = 0;
    Point shape;
    Box box;
};

std::filesystem::path probe_parts(const std::filesystem::path& folder, std::size_t probe, int host);

/// The output that "step.coarse.next" names. Throws Error, with what there is to choose from.
PortRef find_output(const Dataflow& flow, std::string_view name);

}  // namespace udop
