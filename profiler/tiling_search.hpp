#pragma once

#include <functional>

#include "model/planning/tiles.hpp"

namespace udop {

/// What a search may vary, and where it starts.
struct TilingSpace {
    Fusable range;
    Grid grid;
    long workers = 1;
    Caches caches;
    std::size_t lineups = 1;  ///< The choices of kernels. Untiled, the first is the fastest.
};

struct TilingTime {
    double seconds = 0;  ///< For one iteration of all the nodes.
    double spent = 0;    ///< On finding that out.
};

/// Times one choice of kernels, with a tiling or without.
using TilingTimer = std::function<TilingTime(std::size_t lineup, const std::optional<Tiling>&)>;

struct FoundTiling {
    std::size_t lineup = 0;
    Tiling tiling;
    double seconds = 0;
    double ratio = 1;  ///< To the first lineup's time untiled.
};

/// Climbs from the modelled tiling to the fastest near it, and then times the best few and the untiled nodes in turns.
/// Past `budget` seconds it makes only the trials that a verdict needs, which are usually six.
FoundTiling search_tiling(const TilingSpace& space, const TilingTimer& timer, double budget);

}  // namespace udop
