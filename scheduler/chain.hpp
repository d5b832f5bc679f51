#pragma once

#include <optional>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// For a chain of nodes on a cluster of one host: the schedule with the shortest run among all that share no core
/// or GPU. Nothing for another problem, or if no such run is shorter than `bound` seconds.
std::optional<Schedule> best_unshared_chain(const Problem& problem, const Costs& costs, double bound);

}  // namespace udop
