#include "model/candidates.hpp"

#include <fmt/format.h>

#include <map>

#include "model/planning/hardware.hpp"
#include "model/planning/hybrids.hpp"
#include "model/planning/patterns.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

std::string requirements_text(const Kernel& kernel) {
    std::vector<std::string> texts;
    for (const Expression& requirement : kernel.requirements) texts.push_back(requirement.text());
    return fmt::format("REQUIRE {}", fmt::join(texts, ", "));
}

std::string unmet_requirement(const Node& node, const NodeOrigin& origin, const Kernel& kernel) {
    std::vector<std::string> extents;
    for (const Dimension& dimension : node.dimensions)
        if (dimension.extent) extents.push_back(fmt::format("{} = {}", dimension.name, *dimension.extent));
    std::string text = fmt::format("its {} does not hold", requirements_text(kernel));
    if (!extents.empty()) text += fmt::format(" for {}", fmt::join(extents, ", "));
    if (node.split.empty()) return text;
    if (origin.parallel.parts)
        return text + fmt::format(" cut into [{}]", fmt::join(*origin.parallel.parts, ", "));
    if (origin.parallel.workers) return text + fmt::format(" cut in {}", *origin.parallel.workers);
    return text + ", however that is cut";
}

/// `obstacle` knows this machine's CPU alone, which does not matter to the hosts that declare their features.
std::optional<std::string> obstacle_on(const Cluster& cluster, const Kernel& kernel,
                                       const KernelObstacle& obstacle) {
    if (std::optional<std::string> lack = lack_of_device(kernel, cluster)) return lack;
    if (kernel.target == Target::cpu && !kernel.features.empty()) {
        if (std::ranges::any_of(cluster.groups,
                                [&](const HostGroup& group) { return declares_features(group, kernel); })) {
            Kernel plain = kernel;
            plain.features.clear();
            return obstacle ? obstacle(plain) : std::nullopt;
        }
        if (std::ranges::all_of(cluster.groups,
                                [](const HostGroup& group) { return group.features.has_value(); }))
            return fmt::format("it needs {}, which no host has among its 'features'",
                               fmt::join(kernel.features, " and "));
    }
    return obstacle ? obstacle(kernel) : std::nullopt;
}

/// Asks once for each kernel, since an answer may take a process and many nodes share a kernel.
KernelObstacle remembered_obstacle(const Cluster& cluster, const KernelObstacle& obstacle) {
    return [&, known = std::map<const Kernel*, std::optional<std::string>>()](const Kernel& kernel) mutable {
        const auto [entry, is_new] = known.try_emplace(&kernel);
        if (is_new) entry->second = obstacle_on(cluster, kernel, obstacle);
        return entry->second;
    };
}

/// A node's kernels, by whether they can run.
struct Sorted {
    std::vector<const Kernel*> sure;
    std::vector<const Kernel*> unchecked;
    std::vector<std::string> reasons;
};

Sorted sort_kernels(const Application& app, int node, const Cluster& cluster,
                    const KernelObstacle& obstacle) {
    const Node& subject = app.flow.nodes[node];
    Sorted sorted;
    for (const Kernel* kernel : app.origins[node].kernels) {
        std::optional<std::string> reason = obstacle(*kernel);
        const auto pattern = reason ? std::nullopt : narrowest_pattern(app, node, *kernel, cluster);
        if (!pattern) {
            if (!reason) reason = unmet_requirement(subject, app.origins[node], *kernel);
            sorted.reasons.push_back(fmt::format("'{}': {}", kernel->name, *reason));
            continue;
        }
        const bool holds = check_requirements(app.flow, subject, *kernel, pattern->parts) == Verdict::holds;
        (holds ? sorted.sure : sorted.unchecked).push_back(kernel);
    }
    return sorted;
}

Diagnostic no_kernel(const Node& node, const NodeOrigin& origin, const Sorted& sorted) {
    return {.place = origin.place,
            .message = fmt::format("node '{}' cannot run {} {}", node.name,
                                   origin.kernel_pinned ? "its pinned kernel" : "kernel",
                                   fmt::join(sorted.reasons, "; nor ")),
            .hint = origin.kernel_pinned ? "remove the node's 'kernel' key to let the plan choose"
                                         : fmt::format("supply what is missing, or add another kernel for {}",
                                                       origin.component->udop.name),
            .node = node.name};
}

void check_hybrid(const Application& app, int index, const Sorted& sorted, const Cluster& cluster,
                  Diagnostics& diagnostics) {
    const Node& node = app.flow.nodes[index];
    const NodeOrigin& origin = app.origins[index];
    if (!sorted.reasons.empty()) return diagnostics.add(no_kernel(node, origin, sorted));
    const KernelPair kernels = KernelPair::of(*origin.kernels[0], *origin.kernels[1]).value();
    if (const std::optional<std::string> reason = hybrid_obstacle(app, index, kernels, cluster))
        diagnostics.add({.place = origin.place,
                         .message = fmt::format("node '{}' cannot run '{}' and '{}' at once: {}", node.name,
                                                kernels.gpu->name, kernels.cpu->name, *reason),
                         .hint = "pin one kernel, or remove the node's 'kernel' key to let the plan choose",
                         .node = node.name});
}

Diagnostic too_many_workers(const Node& node, const NodeOrigin& origin, const Cluster& cluster) {
    return {.place = origin.parallel.place,
            .message = fmt::format("node '{}' asks for {} workers, but at most {} may share a core",
                                   node.name, *origin.parallel.workers, most_workers_per_core),
            .hint = fmt::format("lower 'parallel': more than {} gain nothing on this cluster",
                                total_cores(cluster)),
            .node = node.name};
}

Diagnostic unchecked_requirement(const Node& node, const NodeOrigin& origin, const Kernel& kernel) {
    return {
        .place = origin.place,
        .message = fmt::format(
            "the {} of kernel '{}' can be checked only at run time, when the shapes of node '{}' are fixed",
            requirements_text(kernel), kernel.name, node.name),
        .hint = "a token that breaks it stops the run; a kernel without it would take any",
        .node = node.name,
        .severity = Severity::warning};
}

}  // namespace

std::optional<Candidates> candidate_kernels(const Application& app, const Cluster& cluster,
                                            const KernelObstacle& obstacle, Diagnostics& diagnostics) {
    const std::size_t earlier_errors = diagnostics.error_count();
    const KernelObstacle obstacle_here = remembered_obstacle(cluster, obstacle);
    Candidates candidates(app.origins.size());
    for (int index = 0; index < std::ssize(candidates); index++) {
        const Node& node = app.flow.nodes[index];
        const NodeOrigin& origin = app.origins[index];
        if (node.builtin) continue;
        if (origin.parallel.workers > most_workers_per_core * total_cores(cluster)) {
            diagnostics.add(too_many_workers(node, origin, cluster));
            continue;
        }
        const Sorted sorted = sort_kernels(app, index, cluster, obstacle_here);
        candidates[index] = sorted.sure;
        if (pins_hybrid(origin)) check_hybrid(app, index, sorted, cluster, diagnostics);
        if (!sorted.sure.empty() || pins_hybrid(origin)) continue;
        candidates[index] = sorted.unchecked;
        for (const Kernel* kernel : sorted.unchecked)
            diagnostics.add(unchecked_requirement(node, origin, *kernel));
        if (sorted.unchecked.empty()) diagnostics.add(no_kernel(node, origin, sorted));
    }
    if (diagnostics.error_count() > earlier_errors) return std::nullopt;
    return candidates;
}

}  // namespace udop
