#include "scheduler/auto.hpp"

#include <set>

#include "model/planning/memory.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/packing.hpp"
#include "scheduler/refine.hpp"
#include "scheduler/score.hpp"
#include "scheduler/seating.hpp"

namespace udop {
namespace {

/// Keeps the best of the packings that it is asked to try.
class Contest {
public:
    explicit Contest(const Problem& problem) : problem_(problem) {}

    void try_selection(const std::vector<Crew>& crews, const Selection& selection) {
        for (const Packing& packing :
             {Packing{.looseness = unlimited}, Packing{}, Packing{.heaviest_first = true}})
            try_packing(crews, selection, packing);
    }

    /// Packs the best selection so far on ever fewer cores, and starting from each kind of host.
    void vary_winner() {
        const std::vector<Crew>& crews = *crews_;
        const Selection selection = selection_;
        for (const double looseness : {1.05, 1.15, 1.3, 1.6, 2.0, 4.0, 8.0, 32.0, 128.0})
            for (const bool heaviest_first : {false, true})
                try_packing(crews, selection, {looseness, heaviest_first});
        constexpr int most_starts = 16;
        const std::vector<Host>& hosts = problem_.hardware.hosts;
        for (int host = 1, starts = 0; host < std::ssize(hosts) && starts < most_starts; host++) {
            if (hosts[host].index_in_group > 0) continue;
            starts++;
            for (const double looseness : {unlimited, 1.0})
                try_packing(crews, selection, {.looseness = looseness, .first_host = host});
        }
    }

    Schedule take() { return std::move(schedule_); }

private:
    void try_packing(const std::vector<Crew>& crews, const Selection& selection, Packing packing) {
        Schedule schedule = pack(problem_, crews, selection, packing);
        const Score score = score_of(problem_, schedule);
        if (crews_ == nullptr || score.beats(score_)) {
            crews_ = &crews;
            selection_ = selection;
            schedule_ = std::move(schedule);
            score_ = score;
        }
        if (score.excess_bytes > 0 && !std::exchange(packing.minds_memory, true))
            try_packing(crews, selection, packing);
    }

    const Problem& problem_;
    const std::vector<Crew>* crews_ = nullptr;
    Selection selection_;
    Schedule schedule_;
    Score score_;
};

/// The distinct ways to group the nodes, the tightest first, so that it wins a tie. The last has no bonds.
std::vector<std::vector<Crew>> groupings_of(const Problem& problem, const Costs& costs) {
    std::vector<std::vector<Crew>> groupings;
    for (const Bond bond : {Bond::split_links, Bond::loops, Bond::nothing}) {
        if (groupings.empty() || groupings.back().size() < costs.size())
            groupings.push_back(form_crews(problem, costs, bond));
        if (groupings.size() > 1 &&
            std::ranges::equal(groupings.back(), groupings.end()[-2], {}, &Crew::nodes, &Crew::nodes))
            groupings.pop_back();
    }
    return groupings;
}

/// The greedy scheduler's patterns, for crews of one node each.
std::optional<Selection> greedy_selection(const Application& app, const Costs& costs, const Cluster& cluster,
                                          const std::vector<Crew>& crews) try {
    const Schedule greedy = schedule_greedy(app, costs, cluster);
    Selection selection;
    for (const Crew& crew : crews)
        selection.push_back(
            &*std::ranges::find(crew.lineups, greedy.choices[crew.nodes.front()].pattern,
                                [](const Lineup& lineup) { return lineup.choices.front().pattern; }));
    return selection;
} catch (const DiagnosticError&) {
    return std::nullopt;  // The graph fits only if cores are shared.
}

/// Each crew once, the busiest first, since refining may run out of effort.
std::vector<const Crew*> busiest_first(const Problem& problem,
                                       const std::vector<std::vector<Crew>>& groupings,
                                       const Schedule& schedule) {
    std::vector<const Crew*> crews;
    std::set<std::vector<int>> seen;
    for (const std::vector<Crew>& grouping : groupings)
        for (const Crew& crew : grouping)
            if (seen.insert(crew.nodes).second) crews.push_back(&crew);
    std::ranges::stable_sort(crews, std::greater(), [&](const Crew* crew) {
        double load = 0;
        for (const int node : crew->nodes) load += schedule.choices[node].seconds * problem.nodes[node].rate;
        return load;
    });
    return crews;
}

}  // namespace

Schedule schedule_auto(const Application& app, const Costs& costs, const Cluster& cluster) {
    if (costs.empty()) return {};
    const Problem problem(app, cluster);
    const std::vector<std::vector<Crew>> groupings = groupings_of(problem, costs);
    Contest contest(problem);
    for (const std::vector<Crew>& crews : groupings)
        for (const Selection& selection : promising_selections(crews, problem.hardware))
            contest.try_selection(crews, selection);
    if (const std::optional<Selection> greedy = greedy_selection(app, costs, cluster, groupings.back()))
        contest.try_selection(groupings.back(), *greedy);
    contest.vary_winner();

    const Schedule packed = contest.take();
    Schedule schedule = refine(problem, busiest_first(problem, groupings, packed), packed);
    require_memory(problem, lay_out(schedule));
    return schedule;
}

}  // namespace udop
