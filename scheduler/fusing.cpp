#include "scheduler/fusing.hpp"

#include <future>

#include "model/planning/fused_costs.hpp"
#include "scheduler/auto.hpp"
#include "scheduler/contraction.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/score.hpp"

namespace udop {
namespace {

/// Several nodes that are to be scheduled as one, with the ways to run them.
struct Union {
    Fusable range;
    std::vector<JointChoice> ways;
};

/// The cost of the node that stands for them all.
Cost joint_cost(const JointChoice& way, int node, const Cluster& cluster) {
    Cost joint{
        .pattern = way.front().pattern, .exact_parts = true, .listed = true, .fused = way.front().fused};
    for (std::size_t group = 0; group < cluster.groups.size(); group++) {
        double& seconds = joint.group_seconds.emplace_back(0);
        for (const Cost& cost : way) {
            const bool runs_there = may_run_on(*cost.pattern.kernel, cluster.groups[group], cluster);
            seconds += runs_there ? cost.seconds_on(group) : never;
        }
    }
    joint.seconds = std::ranges::min(joint.group_seconds);
    if (joint.seconds == std::ranges::max(joint.group_seconds)) joint.group_seconds.clear();
    if (joint.fused) joint.fused->fusion = {node, node + 1, joint.fused->fusion.tiling};
    return joint;
}

class Fuser {
public:
    Fuser(const Application& app, const Costs& costs, const Cluster& cluster, SchedulerKind kind)
        : app_(app), costs_(without_offers(costs)), cluster_(cluster), kind_(kind) {
        Excerpts excerpts(app.flow);
        for (const Fusable& range : find_fusables(app, costs)) {
            const Grid grid =
                grid_of(excerpts.around(range.first_node, range.end_node), range.first_node, range.end_node);
            if (range.size() == 1)
                costs_[range.first_node] = tiled_alone(app, costs, range, grid, cluster);
            else if (is_pin(range.pin) || kind == SchedulerKind::automatic)
                add_union({range, joint_choices(app, costs, range, grid, cluster)});
        }
    }

    [[nodiscard]] Schedule run() const {
        std::vector<Union> pinned = unions_;
        std::erase_if(pinned, [](const Union& joined) { return !is_pin(joined.range.pin); });
        if (pinned.size() == unions_.size()) return schedule(pinned);

        std::future<std::optional<Scored>> fusing =
            std::async(std::launch::async, [&] { return attempt(unions_); });
        const std::optional<Scored> apart = attempt(pinned);
        std::optional<Scored> best = fusing.get();
        if (!apart) return best ? best->schedule : schedule(pinned);

        // Nodes that are faster on a GPU need not keep the others from being fused.
        std::vector<Union> on_cores = unions_;
        std::erase_if(on_cores, [&](const Union& joined) { return takes_a_gpu(joined, apart->schedule); });
        if (on_cores.size() > pinned.size() && on_cores.size() < unions_.size())
            if (auto mixed = attempt(on_cores); mixed && (!best || mixed->score.beats(best->score)))
                best = std::move(mixed);
        return best && best->score.beats(apart->score) ? best->schedule : apart->schedule;
    }

private:
    void add_union(Union joined) {
        if (std::ranges::any_of(joined.ways,
                                [](const JointChoice& way) { return way.front().fused.has_value(); }))
            unions_.push_back(std::move(joined));
    }

    static bool takes_a_gpu(const Union& joined, const Schedule& schedule) {
        return std::any_of(schedule.choices.begin() + joined.range.first_node,
                           schedule.choices.begin() + joined.range.end_node,
                           [](const Cost& cost) { return cost.pattern.on_gpu(); });
    }

    /// Nothing if it does not fit the cluster.
    [[nodiscard]] std::optional<Scored> attempt(const std::vector<Union>& unions) const try {
        Schedule found = schedule(unions);
        const Score score = Scorer(Problem(app_, cluster_), found).score();
        return Scored{std::move(found), score};
    } catch (const DiagnosticError&) {
        return std::nullopt;
    }

    [[nodiscard]] Schedule schedule(const std::vector<Union>& unions) const {
        std::vector<Fusable> ranges;
        std::vector<const Union*> union_at;  // For each node of the contracted graph, or null.
        Costs costs;
        for (int node = 0; node < std::ssize(costs_);) {
            const auto index = static_cast<int>(costs.size());
            const bool starts =
                ranges.size() < unions.size() && unions[ranges.size()].range.first_node == node;
            union_at.push_back(starts ? &unions[ranges.size()] : nullptr);
            if (!starts) {
                for (Cost& cost : costs.emplace_back(costs_[node++]))
                    if (cost.fused) cost.fused->fusion = {index, index + 1, cost.fused->fusion.tiling};
                continue;
            }
            costs.emplace_back();
            for (const JointChoice& way : union_at.back()->ways)
                costs.back().push_back(joint_cost(way, index, cluster_));
            node = ranges.emplace_back(union_at.back()->range).end_node;
        }
        const auto scheduler = kind_ == SchedulerKind::greedy ? schedule_greedy : schedule_auto;
        return expanded(scheduler(contracted(app_, ranges), costs, cluster_), union_at);
    }

    static Schedule expanded(const Schedule& joint, const std::vector<const Union*>& union_at) {
        Schedule schedule;
        for (std::size_t index = 0; index < union_at.size(); index++) {
            const auto first = static_cast<int>(schedule.choices.size());
            JointChoice way{joint.choices[index]};
            if (union_at[index] != nullptr)
                way = *std::ranges::find(
                    union_at[index]->ways, way.front().pattern.workers,
                    [](const JointChoice& other) { return other.front().pattern.workers; });
            const int end = first + static_cast<int>(way.size());
            if (const std::optional<FusedCost>& fused = way.front().fused)
                schedule.fusions.push_back({first, end, fused->fusion.tiling});
            for (Cost& cost : way) {
                if (cost.fused) cost.fused->fusion = schedule.fusions.back();
                schedule.choices.push_back(std::move(cost));
            }
            if (!joint.workers.empty()) schedule.workers.resize(end, joint.workers[index]);
        }
        return schedule;
    }

    const Application& app_;
    Costs costs_;  ///< Tiled where a node can be by itself, and without offers.
    const Cluster& cluster_;
    SchedulerKind kind_;
    std::vector<Union> unions_;
};

}  // namespace

Schedule schedule_with_fusions(const Application& app, const Costs& costs, const Cluster& cluster,
                               SchedulerKind kind) {
    if (has_offers(costs) || std::ranges::any_of(app.origins, is_pin, &NodeOrigin::tiling))
        return Fuser(app, costs, cluster, kind).run();
    return (kind == SchedulerKind::greedy ? schedule_greedy : schedule_auto)(app, costs, cluster);
}

}  // namespace udop
