#include "scheduler/auto.hpp"

#include <set>

#include "model/planning/derived.hpp"
#include "model/planning/memory.hpp"
#include "scheduler/anneal.hpp"
#include "scheduler/chain.hpp"
#include "scheduler/contest.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/packing.hpp"
#include "scheduler/refine.hpp"

namespace udop {
namespace {

/// The distinct ways to group the nodes, the tightest first, so that it wins a tie. The last has no bonds.
std::vector<std::vector<NodeCrew>> groupings_of(const Problem& problem, const Costs& costs) {
    std::vector<std::vector<NodeCrew>> groupings;
    for (const Bond bond : {Bond::split_links, Bond::loops, Bond::nothing}) {
        if (groupings.empty() || groupings.back().size() < costs.size())
            groupings.push_back(form_crews(problem, costs, bond));
        if (groupings.size() > 1 &&
            std::ranges::equal(groupings.back(), groupings.end()[-2], {}, &NodeCrew::nodes, &NodeCrew::nodes))
            groupings.pop_back();
    }
    return groupings;
}

/// The greedy scheduler's plan, placed as the embedder would.
std::optional<Schedule> greedy_schedule(const Problem& problem, const Costs& costs,
                                        const Cluster& cluster) try {
    Schedule greedy = schedule_greedy(problem.app, costs, cluster);
    if (greedy.workers.empty()) return pack_unshared(problem, greedy.choices, {});
    return greedy;
} catch (const DiagnosticError&) {
    return std::nullopt;  // The graph fits only if cores are shared.
}

/// A schedule's patterns, for crews of one node each.
Selection selection_of(const Schedule& schedule, const std::vector<NodeCrew>& crews) {
    Selection selection;
    for (const NodeCrew& crew : crews) {
        const auto same =
            std::ranges::find(crew.lineups, schedule.choices[crew.nodes.front()].pattern,
                              [](const Lineup& lineup) { return lineup.choices.front().pattern; });
        selection.push_back(same == crew.lineups.end() ? crew.lineups.data() : &*same);
    }
    return selection;
}

/// Each crew once, the busiest first, since refining may run out of effort.
std::vector<const NodeCrew*> busiest_first(const Problem& problem,
                                           const std::vector<std::vector<NodeCrew>>& groupings,
                                           const Schedule& schedule) {
    std::vector<const NodeCrew*> crews;
    std::set<std::vector<int>> seen;
    for (const std::vector<NodeCrew>& grouping : groupings)
        for (const NodeCrew& crew : grouping)
            if (seen.insert(crew.nodes).second) crews.push_back(&crew);
    std::ranges::stable_sort(crews, std::greater(), [&](const NodeCrew* crew) {
        double load = 0;
        for (const int node : crew->nodes) load += schedule.choices[node].seconds * problem.nodes[node].rate;
        return load;
    });
    return crews;
}

void challenge(const Problem& problem, const std::optional<Schedule>& rival, Scored& best) {
    if (!rival) return;
    const Score score = Scorer(problem, *rival).score();
    if (score.beats(best.score)) best = {*rival, score};
}

Scored search(const Problem& problem, const Costs& costs, const std::optional<Schedule>& greedy) {
    const std::vector<std::vector<NodeCrew>> groupings = groupings_of(problem, costs);
    std::vector<Entry> entries;
    for (const std::vector<NodeCrew>& crews : groupings)
        for (Selection& selection : promising_selections(crews, problem.hardware))
            entries.push_back({&crews, std::move(selection)});
    if (greedy) entries.push_back({&groupings.back(), selection_of(*greedy, groupings.back())});
    Scored best = best_packing(problem, entries);
    challenge(problem, greedy, best);
    const std::vector<const NodeCrew*> crews = busiest_first(problem, groupings, best.schedule);
    best = refine(problem, crews, best.schedule);

    // A packed plan is the more regular, so it gives way only to a real gain.
    constexpr double real_gain = 2e-3;
    const Scored annealed = anneal(problem, costs, best.schedule);
    if (annealed.score.beats(best.score, annealed.score.hosts < best.score.hosts ? 0 : real_gain))
        best = refine(problem, crews, annealed.schedule);
    challenge(problem,
              best_unshared_chain(problem, costs, best.score.excess_bytes > 0 ? never : best.score.seconds),
              best);
    return best;
}

}  // namespace

Schedule schedule_auto(const Application& app, const Costs& costs, const Cluster& cluster) {
    if (costs.empty()) return {};
    const Problem problem(app, cluster);
    const Costs plain = derive_costs(problem, cluster, costs, Hybrids::asked_for);
    const std::optional<Schedule> greedy = greedy_schedule(problem, costs, cluster);
    Scored best = search(problem, plain, greedy);

    // A hybrid's time is modelled, and it has more ways to disappoint.
    constexpr double clear_gain = 0.1;
    const auto count = [](const std::vector<Cost>& of_node) { return of_node.size(); };
    if (problem.hardware.gpus > 0) {
        const Costs mixed = derive_costs(problem, cluster, costs, Hybrids::promising);
        if (!std::ranges::equal(mixed, plain, {}, count, count))
            if (Scored hybrid = search(problem, mixed, greedy); hybrid.score.beats(best.score, clear_gain))
                best = std::move(hybrid);
    }
    require_memory(problem, lay_out(best.schedule));
    return std::move(best.schedule);
}

}  // namespace udop
