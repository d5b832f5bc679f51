#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/plan.hpp"

// A hybrid runs one SPLIT node on a GPU kernel and a CPU kernel at once. None is profiled: its time follows
// from those of the two kernels alone.
namespace udop {

/// Whether the node's `kernel` key names two kernels.
inline bool pins_hybrid(const NodeOrigin& origin) {
    return origin.kernel_pinned && origin.kernels.size() == 2;
}

/// The two names in "gpu_kernel+cpu_kernel", or the one name.
std::vector<std::string> kernel_names(const std::string& text);

struct KernelPair {
    const Kernel* gpu = nullptr;
    const Kernel* cpu = nullptr;

    /// Nothing unless just one of the two is for a GPU.
    static std::optional<KernelPair> of(const Kernel& a, const Kernel& b);
};

/// Why no hybrid of these kernels fits the node, its `parallel` and the cluster. Nothing if one does.
std::optional<std::string> hybrid_obstacle(const Application& app, int node, KernelPair kernels,
                                           const Cluster& cluster);

/// The hybrids of two kernels, with shares in proportion to their speeds in `costs`. If either has no cost
/// there, all workers are taken to be equally fast. With `workers`, only the hybrids of that width.
std::vector<Cost> hybrids_of(const Application& app, int node, KernelPair kernels,
                             const std::vector<Cost>& costs, const Cluster& cluster,
                             std::optional<long> workers);

}  // namespace udop
