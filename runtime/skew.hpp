#pragma once

#include <vector>

#include "runtime/tiler.hpp"

namespace udop {

/// Whole arrays for the products of a pass, as few as will do, and how far each level must then stay behind the first
/// so that it neither reads a point too early nor overwrites one too early.
struct Skew {
    std::vector<std::vector<BlockPtr>> blocks;  ///< By level and output. Null for reductions.
    LevelTargets targets;
    std::vector<Point> lags;  ///< By level. No level has less than the one before.
};

/// Each lag is a multiple of `grain`.
Skew plan_skew(const TeamPass& pass, const std::vector<Spare>& spares, const Point& grain);

}  // namespace udop
