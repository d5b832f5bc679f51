#pragma once

#include "model/schedule.hpp"
#include "scheduler/crews.hpp"

namespace udop {

/// Moves one crew at a time to another lineup or other seats, as long as that betters the score. The crews may
/// overlap. The effort is bounded by a count, so the result does not depend on this machine's speed.
Schedule refine(const Problem& problem, const std::vector<const Crew*>& crews, Schedule schedule);

}  // namespace udop
