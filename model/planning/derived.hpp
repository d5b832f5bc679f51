#pragma once

#include "model/plan.hpp"
#include "model/planning/problem.hpp"

namespace udop {

/// Whether a hybrid that is neither pinned nor listed may be a candidate.
enum class Hybrids { asked_for, promising };

/// The costs that schedulers choose from. A kernel is barred from the hosts that lack its CPU features, a
/// pinned hybrid replaces the patterns that it follows from, and a file's splits come after its whole pattern.
/// Throws DiagnosticError if that leaves a node without a pattern.
Costs derive_costs(const Problem& problem, const Cluster& cluster, Costs costs, Hybrids hybrids);

}  // namespace udop
