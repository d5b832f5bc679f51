#pragma once

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/schedule.hpp"

namespace udop {

enum class SchedulerKind { automatic, greedy };

/// Schedules with the fusions that are pinned, and with those that the costs offer where that is faster. Greedy
/// fuses several nodes only if they are pinned, since they share their cores.
///
/// Among `costs`, `fused` is an offer. In the result it marks the nodes that are fused, and their seconds are those
/// under tiling. Throws DiagnosticError.
Schedule schedule_with_fusions(const Application& app, const Costs& costs, const Cluster& cluster,
                               SchedulerKind kind);

}  // namespace udop
