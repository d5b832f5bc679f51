#pragma once

#include "scheduler/crews.hpp"
#include "scheduler/score.hpp"

namespace udop {

/// Moves one crew at a time to another lineup or other seats, as long as that betters the score. The crews may
/// overlap. The effort is bounded by a count, so the result does not depend on this machine's speed.
Scored refine(const Problem& problem, const std::vector<const NodeCrew*>& crews, Schedule schedule);

}  // namespace udop
