#pragma once

#include "scheduler/score.hpp"

namespace udop {

/// Simulated annealing over the patterns and places of the narrow nodes. It finds what no single move leads to,
/// such as two nodes trading hosts. Its random numbers and its effort are fixed, so it repeats its result.
/// Gives the best schedule that it met, which may be the first.
Scored anneal(const Problem& problem, const Costs& costs, const Schedule& first);

}  // namespace udop
