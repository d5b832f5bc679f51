#include "scheduler/contest.hpp"

#include "model/planning/forecast.hpp"
#include "scheduler/packing.hpp"
#include "scheduler/seating.hpp"

namespace udop {
namespace {

/// No placement of the entry runs in less: its work spread evenly, and its longest path.
double least_duration(const Problem& problem, const Entry& entry) {
    Schedule schedule{std::vector<Cost>(problem.nodes.size()),
                      std::vector<std::vector<Worker>>(problem.nodes.size())};
    double work = 0;
    for (std::size_t crew = 0; crew < entry.crews->size(); crew++) {
        const std::vector<int>& nodes = (*entry.crews)[crew].nodes;
        for (std::size_t member = 0; member < nodes.size(); member++) {
            const Cost& cost = schedule.choices[nodes[member]] = entry.selection[crew]->choices[member];
            work +=
                cost.seconds * problem.nodes[nodes[member]].rate * static_cast<double>(cost.pattern.workers);
        }
    }
    return duration_of(problem, schedule,
                       {.overhead = std::vector<double>(problem.nodes.size()),
                        .travel = std::vector<double>(problem.links.size()),
                        .busiest_link = work / static_cast<double>(problem.hardware.cores)});
}

class Contest {
public:
    explicit Contest(const Problem& problem) : problem_(problem) {}

    void try_entries(const std::vector<Entry>& entries) {
        std::vector<std::pair<double, const Entry*>> ranking;
        for (const Entry& entry : entries) ranking.emplace_back(least_duration(problem_, entry), &entry);
        std::ranges::sort(ranking);
        for (const auto& [least, entry] : ranking) {
            if (winner_ != nullptr && best_.score.excess_bytes == 0 &&
                (least > best_.score.seconds || is_spent(1)))
                break;
            for (const PackingPolicy& packing : {PackingPolicy{.looseness = unlimited}, PackingPolicy{},
                                                 PackingPolicy{.heaviest_first = true}})
                try_packing(*entry, packing);
            if (problem_.further_tokens() < problem_.node_count()) try_packing(*entry, {.by_time = true});
            if (has_kinds(*entry))
                for (const double looseness : {unlimited, 1.0})
                    try_packing(*entry, {.looseness = looseness, .minds_speed = false});
        }
    }

    /// Packs the best entry so far on ever fewer cores, and starting from each kind of host.
    void vary_winner() {
        const Entry& entry = *winner_;
        for (const bool heaviest_first : {false, true})
            for (const double looseness : {1.05, 1.15, 1.3, 1.6, 2.0, 4.0, 8.0, 32.0, 128.0})
                if (!is_spent(2)) try_packing(entry, {looseness, heaviest_first});
        constexpr int most_starts = 16;
        const std::vector<Host>& hosts = problem_.hardware.hosts;
        for (int host = 1, starts = 0; host < std::ssize(hosts) && starts < most_starts && !is_spent(3);
             host++) {
            if (hosts[host].index_in_group > 0) continue;
            starts++;
            for (const double looseness : {unlimited, 1.0})
                try_packing(entry, {.looseness = looseness, .first_host = host});
        }
    }

    Scored take() { return std::move(best_); }

private:
    static bool has_kinds(const Entry& entry) {
        return std::ranges::any_of(entry.selection,
                                   [](const Lineup* lineup) { return !lineup->group_loads.empty(); });
    }

    [[nodiscard]] bool is_spent(long phases) const {
        constexpr long effort_per_phase = 200'000'000;
        return effort_ > phases * effort_per_phase;
    }

    void try_packing(const Entry& entry, PackingPolicy packing) {
        const Scorer scorer(problem_, pack(problem_, *entry.crews, entry.selection, packing));
        const Score score = scorer.score();
        effort_ += 2 * scorer.effort() + std::ssize(*entry.crews) * std::ssize(problem_.hardware.hosts);
        if (winner_ == nullptr || score.beats(best_.score) ||
            (&entry < winner_ && !best_.score.beats(score))) {
            winner_ = &entry;
            best_ = {scorer.schedule(), score};
        }
        if (score.excess_bytes == 0 || packing.spreads) return;
        packing.spreads = std::exchange(packing.minds_memory, !packing.minds_memory);
        try_packing(entry, packing);
    }

    const Problem& problem_;
    const Entry* winner_ = nullptr;
    Scored best_;
    long effort_ = 0;
};

}  // namespace

Scored best_packing(const Problem& problem, const std::vector<Entry>& entries) {
    Contest contest(problem);
    contest.try_entries(entries);
    contest.vary_winner();
    return contest.take();
}

}  // namespace udop
