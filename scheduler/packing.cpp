#include "scheduler/packing.hpp"

#include <numeric>

#include "scheduler/seating.hpp"

namespace udop {
namespace {

double least_period(const Selection& selection, const Hardware& hardware) {
    double period = std::numeric_limits<double>::min();
    double core_time = 0;
    double gpu_time = 0;
    for (const Lineup* lineup : selection) {
        const double time = lineup->load * static_cast<double>(lineup->seats);
        core_time += time;
        gpu_time += lineup->load * static_cast<double>(lineup->gpus());
        period = std::max(period, lineup->load);
    }
    return std::max({period, core_time / static_cast<double>(hardware.cores),
                     gpu_time / static_cast<double>(std::max(hardware.gpus, 1L))});
}

/// The workers of a node that feeds the crew and has been seated, or null.
const std::vector<Worker>* seated_feeder(const Problem& problem, const NodeCrew& crew,
                                         const Schedule& schedule) {
    for (const int node : crew.nodes)
        for (const int link : problem.nodes[node].links_in)
            if (const auto& workers = schedule.workers[problem.flow.links[link].from.node]; !workers.empty())
                return &workers;
    return nullptr;
}

double ready_time(const Problem& problem, const NodeCrew& crew, const std::vector<double>& done_at) {
    double time = 0;
    for (const int node : crew.nodes)
        for (const int link : problem.nodes[node].links_in)
            time = std::max(time, done_at[problem.flow.links[link].from.node]);
    return time;
}

Schedule pack_in_order(const Problem& problem, const std::vector<NodeCrew>& crews, const Selection& selection,
                       const std::vector<std::size_t>& order, const PackingPolicy& packing, double most_load,
                       bool follows_feeders) {
    Schedule schedule{std::vector<Cost>(problem.nodes.size()),
                      std::vector<std::vector<Worker>>(problem.nodes.size())};
    Seating seating(problem.hardware);
    SeatRequest request{.start = {packing.first_host},
                        .most_load = most_load,
                        .minds_memory = packing.minds_memory,
                        .minds_speed = packing.minds_speed};
    std::vector<double> done_at(problem.nodes.size());
    for (const std::size_t crew : order) {
        const Lineup& lineup = *selection[crew];
        if (const auto* feeder = follows_feeders ? seated_feeder(problem, crews[crew], schedule) : nullptr)
            request.start = feeder->front();
        if (packing.spreads)
            request.most_per_host = (lineup.seats - 1) / std::ssize(problem.hardware.hosts) + 1;
        double start = ready_time(problem, crews[crew], done_at);
        if (packing.by_time) request.most_load = start + lineup.load;
        const std::vector<Worker> seats = seating.find(lineup, request);
        if (packing.by_time) start = seating.wait_for_all(seats, start);
        seating.occupy(seats, lineup);
        for (std::size_t member = 0; member < lineup.choices.size(); member++) {
            done_at[crews[crew].nodes[member]] = start + lineup.load;
            schedule.choices[crews[crew].nodes[member]] = lineup.choices[member];
            schedule.workers[crews[crew].nodes[member]] = workers_on(seats, lineup.choices[member].pattern);
        }
        request.start = seats.front();
    }
    return schedule;
}

bool shares_nothing(const Hardware& hardware, const Schedule& schedule) {
    std::vector<char> taken(hardware.cores + hardware.gpus);
    for (const std::vector<Worker>& workers : schedule.workers) {
        for (const Worker& worker : workers) {
            if (taken[hardware.core_index(worker)]++ > 0) return false;
            if (worker.gpu != none && taken[hardware.cores + hardware.gpu_index(worker)]++ > 0) return false;
        }
    }
    return true;
}

}  // namespace

Schedule pack(const Problem& problem, const std::vector<NodeCrew>& crews, const Selection& selection,
              const PackingPolicy& packing) {
    std::vector<std::size_t> order(crews.size());
    std::iota(order.begin(), order.end(), 0);
    if (packing.heaviest_first)
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t crew) {
            return std::pair(selection[crew]->on_gpu, selection[crew]->load);
        });
    return pack_in_order(problem, crews, selection, order, packing,
                         least_period(selection, problem.hardware) * packing.looseness,
                         !packing.heaviest_first);
}

std::optional<Schedule> pack_unshared(const Problem& problem, const std::vector<Cost>& choices,
                                      const PackingPolicy& packing) {
    // Each worker fills its core, however fast that is.
    std::vector<NodeCrew> crews;
    std::vector<long> usable_seats(choices.size());
    for (int node = 0; node < problem.node_count(); node++) {
        Lineup lineup = make_lineup(problem, {node}, {choices[node]});
        lineup.load = 1;
        for (double& load : lineup.group_loads) load = load == never ? never : 1;
        for (std::size_t group = 0; group < problem.hardware.groups.size(); group++)
            if (choices[node].seconds_on(group) < never)
                usable_seats[node] += seats_of(problem.hardware.groups[group], choices[node].pattern);
        crews.push_back({{node}, {std::move(lineup)}});
    }
    Selection selection;
    for (const NodeCrew& crew : crews) selection.push_back(crew.lineups.data());
    // The graph's order keeps neighbours together. If that leaves a node no room, the choosiest go first.
    const std::vector<int> nodes = breadth_first(problem);
    std::vector<std::size_t> order(nodes.begin(), nodes.end());
    for (const bool reorders : {false, true}) {
        if (reorders)
            std::ranges::stable_sort(order, {}, [&](std::size_t node) {
                return std::pair(!choices[node].pattern.hybrid, usable_seats[node]);
            });
        Schedule schedule = pack_in_order(problem, crews, selection, order, packing, 1, false);
        if (shares_nothing(problem.hardware, schedule)) return schedule;
    }
    return std::nullopt;
}

}  // namespace udop
