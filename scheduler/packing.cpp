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
        if (lineup->on_gpu) gpu_time += time;
        period = std::max(period, lineup->load);
    }
    return std::max({period, core_time / static_cast<double>(hardware.cores),
                     gpu_time / static_cast<double>(std::max(hardware.gpus, 1L))});
}

/// The workers of a node that feeds the crew and has been seated, or null.
const std::vector<Worker>* seated_feeder(const Problem& problem, const Crew& crew, const Schedule& schedule) {
    for (const int node : crew.nodes)
        for (const int link : problem.nodes[node].links_in)
            if (const auto& workers = schedule.workers[problem.flow.links[link].from.node]; !workers.empty())
                return &workers;
    return nullptr;
}

}  // namespace

Schedule pack(const Problem& problem, const std::vector<Crew>& crews, const Selection& selection,
              const Packing& packing) {
    std::vector<std::size_t> order(crews.size());
    std::iota(order.begin(), order.end(), 0);
    if (packing.heaviest_first)
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t crew) {
            return std::pair(selection[crew]->on_gpu, selection[crew]->load);
        });

    Schedule schedule{std::vector<Cost>(problem.nodes.size()),
                      std::vector<std::vector<Worker>>(problem.nodes.size())};
    Seating seating(problem.hardware);
    SeatRequest request{.start = {packing.first_host},
                        .most_load = least_period(selection, problem.hardware) * packing.looseness,
                        .minds_memory = packing.minds_memory};
    for (const std::size_t crew : order) {
        const Lineup& lineup = *selection[crew];
        if (const auto* feeder =
                packing.heaviest_first ? nullptr : seated_feeder(problem, crews[crew], schedule))
            request.start = feeder->front();
        const std::vector<Worker> seats = seating.find(lineup, request);
        seating.occupy(seats, lineup.load, lineup.bytes);
        seat_crew(crews[crew], lineup, seats, schedule);
        request.start = seats.front();
    }
    return schedule;
}

}  // namespace udop
