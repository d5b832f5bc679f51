#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/cluster.hpp"

namespace udop {

/// The kernels that each node may run. A built-in node has none.
using Candidates = std::vector<std::vector<const Kernel*>>;

/// Why a kernel cannot be built or run, such as "nvcc was not found". Nothing if it can.
using KernelObstacle = std::function<std::optional<std::string>(const Kernel&)>;

/// Drops the kernels that meet an obstacle, need GPUs that the cluster lacks, or whose REQUIRE no allowed
/// split satisfies. `obstacle` may be empty, where nothing will be built. Gives nothing if that leaves a node
/// without a kernel, which it reports with each kernel's reason.
std::optional<Candidates> candidate_kernels(const Application& app, const Cluster& cluster,
                                            const KernelObstacle& obstacle, Diagnostics& diagnostics);

}  // namespace udop
