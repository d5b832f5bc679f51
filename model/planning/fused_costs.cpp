#include "model/planning/fused_costs.hpp"

#include "model/planning/hardware.hpp"

namespace udop {
namespace {

void scale_seconds(Cost& cost, double factor) {
    cost.seconds *= factor;
    for (double& seconds : cost.group_seconds) seconds *= factor;
}

double total_seconds(const JointChoice& choice) {
    double seconds = 0;
    for (const Cost& cost : choice) seconds += cost.seconds;
    return seconds;
}

/// The offers for one range on one cluster.
class Terms {
public:
    Terms(const Fusable& range, const Grid& grid, const Cluster& cluster)
        : range_(range), grid_(grid), cores_(fewest_cores(cluster)) {}

    /// The cost under tiling. A pin needs no offer, and is then expected to gain nothing.
    [[nodiscard]] std::optional<Cost> taken(Cost cost) const {
        const Grid part = part_on_a_host(grid_, cost.pattern.parts, cores_);
        if (!cost.fused || !range_.is_range_of(cost.fused->fusion)) {
            if (!is_pin(range_.pin)) return std::nullopt;
            const Tiling tiling = modelled_tiling(range_, part, std::min(cost.pattern.workers, cores_), {});
            cost.fused = {.fusion = {range_.first_node, range_.end_node, tiling}, .estimated = true};
        }
        const FusedCost fused =
            range_.pin.depth ? *cost.fused : at_best_depth(*cost.fused, grid_, part.extents);
        cost.fused = fused;
        cost.estimated |= fused.estimated;
        scale_seconds(cost, fused.ratio);
        return cost;
    }

    /// `tiled` is one of the costs that come to `seconds`.
    [[nodiscard]] bool is_worthwhile(const Cost& tiled, double seconds, double seconds_apart) const {
        const double twice = recomputed(grid_, part_on_a_host(grid_, tiled.pattern.parts, cores_).extents,
                                        tiled.fused.value().fusion.tiling.depth);
        return is_pin(range_.pin) || seconds * (1 + twice) < seconds_apart * worthwhile_ratio;
    }

private:
    const Fusable& range_;
    Grid grid_;
    long cores_;
};

/// Each node's fastest candidate with these parts, after `convert`, which may refuse one. Empty if a node has none.
template <class Converter>
JointChoice fastest_with(const Application& app, const Costs& costs, const Fusable& range, const Point& parts,
                         const Converter& convert) {
    // A kernel that only some hosts can run would confine all the nodes to those.
    const auto rank = [](const Cost& cost) {
        return std::pair(std::ranges::count(cost.group_seconds, never), cost.seconds);
    };
    JointChoice choice;
    for (int node = range.first_node; node < range.end_node; node++) {
        std::optional<Cost> best;
        for (Cost cost : costs[node]) {
            if (!can_be_tiled_as(app, node, cost, parts)) continue;
            cost.pattern.parts = parts;
            std::optional<Cost> converted = convert(std::move(cost));
            if (converted && (!best || rank(*converted) < rank(*best))) best = std::move(converted);
        }
        if (!best) return {};
        choice.push_back(std::move(*best));
    }
    return choice;
}

std::optional<Cost> declined(Cost cost) {
    cost.fused.reset();
    return cost;
}

}  // namespace

std::vector<Cost> tiled_alone(const Application& app, const Costs& costs, const Fusable& range,
                              const Grid& grid, const Cluster& cluster) {
    const Terms terms(range, grid, cluster);
    std::vector<Cost> candidates;
    for (const Cost& cost : costs[range.first_node]) {
        const std::optional<Cost> tiled = can_be_tiled_as(app, range.first_node, cost, cost.pattern.parts)
                                              ? terms.taken(cost)
                                              : std::nullopt;
        if (tiled && terms.is_worthwhile(*tiled, tiled->seconds, cost.seconds))
            candidates.push_back(*tiled);
        else if (!is_pin(range.pin))
            candidates.push_back(declined(cost).value());
    }
    return candidates;
}

std::vector<JointChoice> joint_choices(const Application& app, const Costs& costs, const Fusable& range,
                                       const Grid& grid, const Cluster& cluster) {
    const Terms terms(range, grid, cluster);
    std::vector<JointChoice> choices;
    for (const Point& parts : shared_parts(app, costs, range.first_node, range.end_node)) {
        const JointChoice apart = fastest_with(app, costs, range, parts, declined);
        const JointChoice fused =
            fastest_with(app, costs, range, parts, [&](Cost cost) { return terms.taken(std::move(cost)); });
        const bool fuses =
            !fused.empty() && terms.is_worthwhile(fused.front(), total_seconds(fused), total_seconds(apart));
        choices.push_back(fuses ? fused : apart);
    }
    return choices;
}

bool has_offers(const Costs& costs) {
    return std::ranges::any_of(costs, [](const std::vector<Cost>& of_node) {
        return std::ranges::any_of(of_node, [](const Cost& cost) { return cost.fused.has_value(); });
    });
}

Costs without_offers(Costs costs) {
    for (std::vector<Cost>& of_node : costs)
        for (Cost& cost : of_node) cost.fused.reset();
    return costs;
}

Cost untiled(Cost cost) {
    if (cost.fused) scale_seconds(cost, 1 / cost.fused->ratio);
    cost.fused.reset();
    return cost;
}

}  // namespace udop
