#pragma once

#include <optional>
#include <vector>

#include "model/candidates.hpp"
#include "model/plan.hpp"

namespace udop {

inline constexpr long most_workers_per_core = 4096;

/// The kernel on so many workers, cut into `parts` if they are given. Nothing if that goes against the node's
/// `parallel`, its UDOP, the kernel's REQUIRE or `most_workers_per_core`.
std::optional<Pattern> fit_pattern(const Application& app, int node, const Kernel& kernel, long workers,
                                   const Cluster& cluster, const std::optional<Point>& parts = std::nullopt);

/// The fitting pattern with the fewest workers, even if the cluster has fewer cores.
std::optional<Pattern> narrowest_pattern(const Application& app, int node, const Kernel& kernel,
                                         const Cluster& cluster);

/// Whether the cluster has a core, and a GPU if need be, for each worker.
bool fits_unshared(const Pattern& pattern, const Cluster& cluster);

/// For each node, the few patterns worth considering: kernel by kernel, from narrow to wide.
std::vector<std::vector<Pattern>> list_patterns(const Application& app, const Candidates& candidates,
                                                const Cluster& cluster);

}  // namespace udop
