#include "explainer/tilings.hpp"

#include <fmt/format.h>

#include "explainer/wording.hpp"
#include "model/planning/fused_costs.hpp"

namespace udop {
namespace {

/// "4 iterations deep, in tiles of I 1 x J 16 x all K, fused with b and c".
std::string fusion_text(const Dataflow& flow, int node, const Fusion& fusion) {
    const auto& [depth, tile] = fusion.tiling;
    const Node& subject = flow.nodes[node];
    std::vector<std::string> extents, partners;
    for (int axis = 0; axis < tile.rank(); axis++) {
        const std::string& name = subject.dimensions[subject.split[axis]].name;
        extents.push_back(tile[axis] == 0 ? "all " + name : fmt::format("{} {}", name, tile[axis]));
    }
    for (int other = fusion.first_node; other < fusion.end_node; other++)
        if (other != node) partners.push_back(flow.nodes[other].name);
    return fmt::format("{}tiles of {}{}", depth > 1 ? fmt::format("{} iterations deep, in ", depth) : "",
                       fmt::join(extents, " x "),
                       partners.empty() ? "" : ", fused with " + list_text(partners));
}

std::string ratio_text(const FusedCost& fused) {
    return fmt::format("{:.0f}% of the untiled time, {}", 100 * fused.ratio,
                       fused.estimated ? "estimated" : "measured");
}

/// Of the offers for the chosen width, the measured one, or else that which gains most.
std::optional<FusedCost> best_offer(const std::vector<Cost>& costs, const Pattern& chosen) {
    std::optional<FusedCost> best;
    for (const Cost& cost : costs)
        if (cost.fused && cost.pattern.workers == chosen.workers &&
            (!best ||
             std::pair(cost.fused->estimated, cost.fused->ratio) < std::pair(best->estimated, best->ratio)))
            best = cost.fused;
    return best;
}

}  // namespace

/// Why a node that could be tiled by itself has neither iterations nor neighbours to share its tiles with.
std::string TilingExplainer::why_alone(int node) {
    const Dataflow& flow = problem_.flow;
    std::string reasons = rules_.depth_obstacle(node).value_or(
        fmt::format("the loop of node '{}' is too short", flow.nodes[node].name));
    for (const int first : {node - 1, node}) {
        const auto feeds_next = [&](int link) { return flow.links[link].to.node == first + 1; };
        if (first < 0 || std::ranges::none_of(problem_.nodes[first].links_out, feeds_next)) continue;
        if (const Obstacle obstacle = rules_.obstacle(first, first + 2);
            obstacle && !reasons.ends_with(*obstacle))
            reasons += ", and " + *obstacle;
    }
    return reasons;
}

std::string TilingExplainer::why_untiled(int node) {
    const Cost& chosen = origins_.plan.choices[node];
    if (const Obstacle obstacle = rules_.obstacle(node, node + 1)) return *obstacle;
    if (const Obstacle obstacle = tiling_obstacle(*chosen.pattern.kernel)) return "its kernel " + *obstacle;

    const auto range = std::ranges::upper_bound(ranges_, node, {}, &Fusable::end_node);
    if (range == ranges_.end() || range->first_node > node) return why_alone(node);
    if (origins_.greedy && range->size() > 1)
        return "the greedy scheduler fuses only nodes whose 'tiling' is pinned";
    if (chosen.listed) return "--costs gives no time for it; pin 'tiling' to have it";

    const std::optional<FusedCost> offer = best_offer(origins_.costs[node], chosen.pattern);
    if (!offer) return "its arrays are not known to overflow the caches, or no tile would fit them";
    const std::string best = fusion_text(origins_.app.flow, node, offer->fusion);
    return offer->ratio < worthwhile_ratio
               ? fmt::format("the run as a whole has no gain from, or no memory for, {} ({})", best,
                             ratio_text(*offer))
               : fmt::format("it does not pay: {}, would take {}", best, ratio_text(*offer));
}

std::string TilingExplainer::explain(int node) {
    const Dataflow& flow = origins_.app.flow;
    if (flow.nodes[node].split.empty() || flow.nodes[node].builtin) return {};
    if (const std::optional<FusedCost>& fused = origins_.plan.choices[node].fused)
        return fmt::format("{}{}: {}", fusion_text(flow, node, fused->fusion),
                           is_pin(origins_.app.origins[node].tiling) ? ", as pinned" : "",
                           ratio_text(*fused));
    const long steps = origins_.plan.program.stages[node].steps;
    return fmt::format("none, since {}{}", why_untiled(node),
                       steps > 1 ? fmt::format("; a call makes up to {} iterations", steps) : "");
}

}  // namespace udop
