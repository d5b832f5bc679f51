#pragma once

#include <vector>

#include "verifier/examiner/geometry.hpp"

// The odd boxes that a SPLIT kernel is asked for.
namespace udop::examiner {

/// A domain up to this many points is cut in every way. A larger one gets a few cuts, and a window.
inline constexpr long small_domain = 1 << 16;

/// The box that holds one point.
Box box_of(const Point& at);

/// Up to `count` slabs across an axis.
std::vector<Box> slabs_of(const Box& box, int axis, long count);

/// A small box in the middle of a large one, long enough for a vector loop.
Box window_of(const Box& domain);

/// A box, and the parts to compute it in.
struct Cutting {
    Box whole;
    std::vector<Box> parts;
    Staging staging;
};

/// The ways to try a domain, the most telling first. `round` varies them from firing to firing.
/// A domain of rank 0 is only staged in different ways.
std::vector<Cutting> cuttings_of(const Box& domain, unsigned round);

}  // namespace udop::examiner
