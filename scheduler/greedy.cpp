#include "scheduler/greedy.hpp"

#include "model/planning/derived.hpp"
#include "model/planning/file_shares.hpp"
#include "model/planning/memory.hpp"
#include "model/planning/sizes.hpp"
#include "scheduler/packing.hpp"
#include "scheduler/swaps.hpp"

namespace udop {
namespace {

bool is_barred_somewhere(const Cost& cost) { return std::ranges::count(cost.group_seconds, never) > 0; }

/// Whether the first host with a free core will not do for each worker.
bool is_choosy(const Cost& cost) {
    return cost.pattern.hybrid || is_barred_somewhere(cost) ||
           (cost.pattern.kernel == nullptr && cost.pattern.is_split());
}

bool is_large_file(const Problem& problem, int index) {
    constexpr double large_part = 1.0 / 16;
    const Node& node = problem.flow.nodes[index];
    return is_split_file(node) && known_bytes((node.inputs.empty() ? node.outputs : node.inputs).front(),
                                              node) > large_part * problem.hardware.smallest_memory;
}

/// Leaves each file one pattern: for a large one the narrowest with so many workers, and else the whole.
Costs with_files_on(const Problem& problem, Costs costs, long workers) {
    for (int node = 0; node < problem.node_count(); node++) {
        if (!is_split_file(problem.flow.nodes[node])) continue;
        const long wanted = is_large_file(problem, node) ? workers : 1;
        const Cost chosen = *std::find_if(costs[node].begin(), costs[node].end() - 1,
                                          [&](const Cost& cost) { return cost.pattern.workers >= wanted; });
        costs[node] = {chosen};
    }
    return costs;
}

/// Without the patterns that only some hosts can run, where a node has others.
Costs portable(Costs costs) {
    for (std::vector<Cost>& of_node : costs)
        if (!std::ranges::all_of(of_node, is_barred_somewhere)) std::erase_if(of_node, is_barred_somewhere);
    return costs;
}

/// The embedder places the workers, unless they are choosy or filling one host after another would overflow.
std::optional<Schedule> fit(const Problem& problem, const std::vector<Cost>& choices) {
    const bool choosy = std::ranges::any_of(choices, is_choosy);
    if (!choosy && problem.hardware.smallest_memory == never) return Schedule{choices};
    for (const PackingPolicy& packing :
         {PackingPolicy{}, PackingPolicy{.minds_memory = true}, PackingPolicy{.spreads = true}}) {
        std::optional<Schedule> schedule = pack_unshared(problem, choices, packing);
        if (!schedule || memory_excess(problem, lay_out(*schedule)) > 0) continue;
        if (!choosy && !packing.minds_memory && !packing.spreads) schedule->workers.clear();
        return schedule;
    }
    return std::nullopt;
}

std::optional<Schedule> try_to_fit(const Problem& problem, const Costs& costs) try {
    return fit(problem, swap_until_fit(problem, costs));
} catch (const DiagnosticError&) {
    return std::nullopt;
}

}  // namespace

Schedule schedule_greedy(const Application& app, const Costs& costs, const Cluster& cluster) {
    if (costs.empty()) return {};
    const Problem problem(app, cluster);
    const Costs derived = derive_costs(problem, cluster, costs, Hybrids::asked_for);
    bool has_large_files = false;
    for (int node = 0; node < problem.node_count(); node++) has_large_files |= is_large_file(problem, node);
    const bool has_bars = std::ranges::any_of(derived, [](const std::vector<Cost>& of_node) {
        return std::ranges::any_of(of_node, is_barred_somewhere);
    });
    for (long width = 1; width == 1 || (has_large_files && width < 2 * std::ssize(problem.hardware.hosts));
         width *= 2) {
        const Costs narrowed = with_files_on(problem, derived, width);
        std::optional<Schedule> schedule = try_to_fit(problem, narrowed);
        if (!schedule && has_bars) schedule = try_to_fit(problem, portable(narrowed));
        if (schedule) return std::move(*schedule);
    }

    // Nothing was found to fit. Each step from here on says what is short, if it sees that.
    const std::vector<Cost> choices = swap_until_fit(problem, with_files_on(problem, derived, 1));
    if (std::ranges::none_of(choices, is_choosy)) return {choices};
    if (std::optional<Schedule> schedule = pack_unshared(problem, choices, {})) return std::move(*schedule);
    throw DiagnosticError(
        {.place = cluster.place,
         .message =
             "the hosts that can run the chosen kernels have too few cores to give each worker its own",
         .hint = "--scheduler auto lets workers share cores"});
}

}  // namespace udop
