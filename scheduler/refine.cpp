#include "scheduler/refine.hpp"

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
    Seats usable = other;
    if (lineup.on_gpu) std::erase_if(usable, [](const Worker& seat) { return seat.gpu == none; });
    if (lineup.seats <= std::ssize(usable) && lineup.helpers == 0) {
        Seats seats = spread(usable, lineup.seats);
        const auto crowded = [&](const Worker& a, const Worker& b) {
            return a.host == b.host && (a.core == b.core || (lineup.on_gpu && a.gpu == b.gpu));
        };
        if (std::ranges::adjacent_find(seats, crowded) == seats.end()) return seats;
    }
    return seating.find(lineup, {.start = other.front(),
                                 .most_per_host = (lineup.seats - 1) / hosts_of(other) + 1,
                                 .minds_speed = false});
}

class Refiner {
public:
    Refiner(const Problem& problem, Schedule schedule)
        : problem_(problem), scorer_(problem, std::move(schedule)) {}

    [[nodiscard]] bool exhausted() const { return scorer_.effort() + seating_effort_ > most_effort; }
    [[nodiscard]] Scored result() const { return {best_, scorer_.score()}; }

    /// Tries each lineup of the crew near each of its neighbours, and on idle cores.
    bool improve(const NodeCrew& crew) {
        const Seating seating = seating_without(crew);
        const double period = scorer_.period();
        const std::vector<int> neighbours = neighbours_of(crew);
        const long most_workers = workers_allowed(crew);
        bool improved = false;
        for (const Lineup& lineup : crew.lineups) {
            if (lineup.workers > most_workers || exhausted()) continue;
            std::vector<Seats> tried;
            const auto attempt = [&](const Seats& seats, int neighbour) {
                seating_effort_ += effort_per_core * problem_.hardware.cores;
                if (exhausted() || std::ranges::find(tried, seats) != tried.end()) return;
                tried.push_back(seats);
                improved |= try_move(crew, lineup, seats, Pattern(best_.choices[neighbour].pattern));
            };
            for (const int neighbour : neighbours) {
                if (exhausted()) break;
                attempt(seats_beside(best_.workers[neighbour], lineup, seating), neighbour);
                const Worker start = best_.workers[neighbour].front();
                for (const double most_load : {period * below, 0.0})
                    attempt(seating.find(lineup, {.start = start, .most_load = most_load}), neighbour);
            }
        }
        return improved;
    }

private:
    static constexpr long most_effort = 200'000'000, effort_per_core = 4;
    static constexpr double below = 0.999;
    static constexpr std::size_t most_neighbours = 4;

    [[nodiscard]] Seating seating_without(const NodeCrew& crew) const {
        Seating seating(problem_.hardware);
        for (int node = 0; node < problem_.node_count(); node++)
            if (!std::ranges::binary_search(crew.nodes, node))
                seating.occupy(
                    best_.workers[node],
                    {.load = seconds_on(problem_.hardware, best_.choices[node], best_.workers[node]) *
                             problem_.nodes[node].rate});
        return seating;
    }

    [[nodiscard]] long workers_allowed(const NodeCrew& crew) const {
        long spare = worker_limit(problem_.hardware.cores);
        for (const Seats& workers : best_.workers) spare -= std::ssize(workers);
        long allowed = std::max(spare, 0L);
        for (const int node : crew.nodes) allowed += std::ssize(best_.workers[node]);
        return allowed;
    }

    /// The nodes that exchange most with the crew, and then one of its own.
    [[nodiscard]] std::vector<int> neighbours_of(const NodeCrew& crew) const {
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

    bool try_move(const NodeCrew& crew, const Lineup& lineup, const Seats& seats, const Pattern& neighbour) {
        for (std::size_t member = 0; member < crew.nodes.size(); member++) {
            Cost cost = lineup.choices[member];
            match_parts(problem_, crew.nodes[member], cost, neighbour);
            scorer_.change(crew.nodes[member], cost, workers_on(seats, cost.pattern));
        }
        return scorer_.keep_if_beats(scorer_.score());
    }

    const Problem& problem_;
    Scorer scorer_;
    const Schedule& best_ = scorer_.schedule();
    long seating_effort_ = 0;
};

}  // namespace

Scored refine(const Problem& problem, const std::vector<const NodeCrew*>& crews, Schedule schedule) {
    Refiner refiner(problem, std::move(schedule));
    for (bool improved = true; improved;) {
        improved = false;
        for (const NodeCrew* crew : crews)
            if (!refiner.exhausted()) improved |= refiner.improve(*crew);
    }
    return refiner.result();
}

}  // namespace udop
