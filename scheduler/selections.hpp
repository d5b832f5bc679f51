#pragma once

#include <vector>

#include "scheduler/crews.hpp"

namespace udop {

/// A lineup for each crew.
using Selection = std::vector<const Lineup*>;

/// The few selections worth placing, found without regard to traffic:
/// - the fastest that needs no core or GPU twice;
/// - the thriftiest that meets the least period the cluster allows, and those for some longer periods;
/// - for each width, with and without GPUs, the fastest that is no wider.
std::vector<Selection> promising_selections(const std::vector<NodeCrew>& crews, const Hardware& hardware);

}  // namespace udop
