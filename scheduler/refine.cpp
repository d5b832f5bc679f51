#include "scheduler/refine.hpp"

#include "model/planning/forecast.hpp"
#include "scheduler/score.hpp"
#include "scheduler/seating.hpp"

namespace udop {
namespace {

using Seats = std::vector<Worker>;

long hosts_of(const Seats& seats) {
    long hosts = 1;
    for (std::size_t seat = 1; seat < seats.size(); seat++)
        hosts += seats[seat].host != seats[seat - 1].host ? 1 : 0;
    return hosts;
}

/// Seats for the lineup on the cores of another node, or at least on its hosts.
Seats seats_beside(const Seats& other, const Lineup& lineup, const Seating& seating) {
    if (lineup.seats <= std::ssize(other) && (!lineup.on_gpu || other.front().gpu != none)) {
        Seats seats = spread(other, lineup.seats);
        const auto crowded = [&](const Worker& a, const Worker& b) {
            return a.host == b.host && (a.core == b.core || (lineup.on_gpu && a.gpu == b.gpu));
        };
        if (std::ranges::adjacent_find(seats, crowded) == seats.end()) return seats;
    }
    return seating.find(lineup,
                        {.start = other.front(), .most_per_host = (lineup.seats - 1) / hosts_of(other) + 1});
}

class Refiner {
public:
    Refiner(const Problem& problem, Schedule schedule)
        : problem_(problem), best_(std::move(schedule)), trial_(best_), score_(score_of(problem, best_)) {}

    [[nodiscard]] bool exhausted() const { return effort_left_ <= 0; }
    Schedule take() { return std::move(best_); }

    /// Tries each lineup of the crew near each of its neighbours, and on idle cores.
    bool improve(const Crew& crew) {
        const Seating seating = seating_without(crew);
        const double period = period_of(problem_, best_, estimate_traffic(problem_, lay_out(best_), best_));
        const std::vector<int> neighbours = neighbours_of(crew);
        const long most_workers = workers_allowed(crew);
        bool improved = false;
        for (const Lineup& lineup : crew.lineups) {
            if (lineup.workers > most_workers) continue;
            std::vector<Seats> tried;
            const auto attempt = [&](const Seats& seats, int neighbour) {
                if (exhausted() || std::ranges::find(tried, seats) != tried.end()) return;
                tried.push_back(seats);
                improved |= try_move(crew, lineup, seats, best_.choices[neighbour].pattern);
            };
            for (const int neighbour : neighbours) {
                attempt(seats_beside(best_.workers[neighbour], lineup, seating), neighbour);
                const Worker start = best_.workers[neighbour].front();
                for (const double most_load : {period * below, 0.0})
                    attempt(seating.find(lineup, {.start = start, .most_load = most_load}), neighbour);
            }
        }
        return improved;
    }

private:
    static constexpr double below = 0.999;
    static constexpr std::size_t most_neighbours = 4;

    [[nodiscard]] Seating seating_without(const Crew& crew) const {
        Seating seating(problem_.hardware);
        for (int node = 0; node < problem_.node_count(); node++)
            if (!std::ranges::binary_search(crew.nodes, node))
                seating.occupy(best_.workers[node], best_.choices[node].seconds * problem_.nodes[node].rate,
                               0);
        return seating;
    }

    [[nodiscard]] long workers_allowed(const Crew& crew) const {
        long spare = worker_limit(problem_.hardware);
        for (const Seats& workers : best_.workers) spare -= std::ssize(workers);
        long allowed = std::max(spare, 0L);
        for (const int node : crew.nodes) allowed += std::ssize(best_.workers[node]);
        return allowed;
    }

    /// The nodes that exchange most with the crew, and then one of its own.
    [[nodiscard]] std::vector<int> neighbours_of(const Crew& crew) const {
        std::vector<int> links;
        for (const int node : crew.nodes) {
            std::ranges::copy(problem_.nodes[node].links_in, back_inserter(links));
            std::ranges::copy(problem_.nodes[node].links_out, back_inserter(links));
        }
        std::ranges::stable_sort(links, std::greater(), [&](int link) {
            return problem_.links[link].bytes * problem_.links[link].rate;
        });
        std::vector<int> neighbours;
        for (const int link : links)
            for (const int node : {problem_.flow.links[link].from.node, problem_.flow.links[link].to.node})
                if (neighbours.size() < most_neighbours && !std::ranges::binary_search(crew.nodes, node) &&
                    std::ranges::count(neighbours, node) == 0)
                    neighbours.push_back(node);
        neighbours.push_back(crew.nodes.front());
        return neighbours;
    }

    bool try_move(const Crew& crew, const Lineup& lineup, const Seats& seats, const Pattern& neighbour) {
        seat_crew(crew, lineup, seats, trial_);
        for (const int node : crew.nodes) match_parts(problem_, node, trial_.choices[node], neighbour);
        effort_left_ -= effort_of(trial_);
        const Score score = score_of(problem_, trial_);
        const bool better = score.beats(score_);
        if (better) score_ = score;
        const Schedule& from = better ? trial_ : best_;
        Schedule& to = better ? best_ : trial_;
        for (const int node : crew.nodes) {
            to.choices[node] = from.choices[node];
            to.workers[node] = from.workers[node];
        }
        return better;
    }

    /// Roughly the nanoseconds that scoring takes.
    [[nodiscard]] long effort_of(const Schedule& schedule) const {
        constexpr long per_link = 300, per_worker = 40, per_host = 40;
        long effort = per_link * (std::ssize(problem_.links) + problem_.node_count()) +
                      per_host * std::ssize(problem_.hardware.hosts);
        for (const Seats& workers : schedule.workers) effort += per_worker * std::ssize(workers);
        return effort;
    }

    const Problem& problem_;
    Schedule best_;
    Schedule trial_;  ///< Equal to `best_` between moves.
    Score score_;
    long effort_left_ = 300'000'000;
};

}  // namespace

Schedule refine(const Problem& problem, const std::vector<const Crew*>& crews, Schedule schedule) {
    Refiner refiner(problem, std::move(schedule));
    for (bool improved = true; improved;) {
        improved = false;
        for (const Crew* crew : crews)
            if (!refiner.exhausted()) improved |= refiner.improve(*crew);
    }
    return refiner.take();
}

}  // namespace udop
