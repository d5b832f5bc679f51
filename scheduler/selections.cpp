#include "scheduler/selections.hpp"

#include <bit>
#include <numeric>
#include <set>

namespace udop {
namespace {

/// The crew's lineup of least `rank`.
template <class Rank>
const Lineup* least(const NodeCrew& crew, const Rank& rank) {
    return &*std::ranges::min_element(crew.lineups, {}, rank);
}

Selection fastest_within(const std::vector<NodeCrew>& crews, long width, bool with_gpus) {
    Selection selection;
    for (const NodeCrew& crew : crews)
        selection.push_back(least(crew, [&](const Lineup& lineup) {
            return std::tuple(lineup.on_gpu && !with_gpus, std::max(lineup.seats, width), lineup.load,
                              lineup.seats);
        }));
    return selection;
}

double seat_time(const Lineup& lineup) { return lineup.load * static_cast<double>(lineup.seats); }
double card_time(const Lineup& lineup) { return lineup.load * static_cast<double>(lineup.gpus()); }

/// The lineup of this kind that takes the least of the cluster's time and meets the period, or null. Of those
/// that take about as much, the narrowest.
const Lineup* thriftiest(const NodeCrew& crew, double period, bool on_gpu) {
    constexpr double doubling_penalty = 1e-3;
    const auto unfit = [&](const Lineup& lineup) { return lineup.load > period || lineup.on_gpu != on_gpu; };
    const Lineup* best = least(crew, [&](const Lineup& lineup) {
        const auto doublings = static_cast<double>(std::bit_width(static_cast<std::size_t>(lineup.seats)));
        return std::pair(unfit(lineup), seat_time(lineup) * (1 + doubling_penalty * doublings));
    });
    return unfit(*best) ? nullptr : best;
}

/// A selection whose work would fit the period if it could be spread evenly. GPUs go to those that gain most.
std::optional<Selection> thriftiest_for(const std::vector<NodeCrew>& crews, const Hardware& hardware,
                                        double period) {
    double gpu_time = static_cast<double>(hardware.gpus) * period;
    Selection selection;
    std::vector<std::tuple<double, std::size_t, const Lineup*>> offers;
    for (const NodeCrew& crew : crews) {
        const Lineup* cpu = thriftiest(crew, period, false);
        const Lineup* gpu = thriftiest(crew, period, true);
        if (cpu == nullptr && gpu == nullptr) return std::nullopt;
        if (cpu == nullptr) gpu_time -= card_time(*gpu);
        if (cpu != nullptr && gpu != nullptr && seat_time(*gpu) < seat_time(*cpu))
            offers.emplace_back(seat_time(*gpu) / seat_time(*cpu), selection.size(), gpu);
        selection.push_back(cpu != nullptr ? cpu : gpu);
    }
    std::ranges::sort(offers);
    for (const auto& [ratio, crew, gpu] : offers) {
        if (card_time(*gpu) > gpu_time) continue;
        gpu_time -= card_time(*gpu);
        selection[crew] = gpu;
    }
    double core_time = static_cast<double>(hardware.cores) * period;
    for (const Lineup* lineup : selection) core_time -= seat_time(*lineup);
    if (gpu_time < 0 || core_time < 0) return std::nullopt;
    return selection;
}

/// The selection with the fewest cores among those that meet the period and share no core or GPU: a knapsack.
std::optional<Selection> unshared_for(const std::vector<NodeCrew>& crews, const Hardware& hardware,
                                      double period) {
    struct Step {
        long cores = std::numeric_limits<int>::max();
        const Lineup* lineup = nullptr;
    };
    // steps[c][g]: the best for the first c crews with at most g GPUs.
    std::vector steps(crews.size() + 1, std::vector<Step>(hardware.gpus + 1));
    std::ranges::fill(steps.front(), Step{0});
    for (std::size_t crew = 0; crew < crews.size(); crew++) {
        for (const Lineup& lineup : crews[crew].lineups) {
            if (lineup.load > period) continue;
            for (long gpus = lineup.gpus(); gpus <= hardware.gpus; gpus++) {
                const long cores = steps[crew][gpus - lineup.gpus()].cores + lineup.seats;
                if (cores < steps[crew + 1][gpus].cores) steps[crew + 1][gpus] = {cores, &lineup};
            }
        }
    }
    if (steps.back().back().cores > hardware.cores) return std::nullopt;
    Selection selection(crews.size());
    for (long crew = std::ssize(crews) - 1, gpus = hardware.gpus; crew >= 0; crew--) {
        selection[crew] = steps[crew + 1][gpus].lineup;
        gpus -= selection[crew]->gpus();
    }
    return selection;
}

std::optional<Selection> fastest_unshared(const std::vector<NodeCrew>& crews, const Hardware& hardware) {
    constexpr long largest_table = 200'000;
    if (std::ssize(crews) * hardware.gpus > largest_table) return std::nullopt;
    std::vector<double> periods;
    for (const NodeCrew& crew : crews)
        for (const Lineup& lineup : crew.lineups) periods.push_back(lineup.load);
    std::ranges::sort(periods);
    const auto period = std::ranges::partition_point(
        periods, [&](double candidate) { return !unshared_for(crews, hardware, candidate); });
    return period == periods.end() ? std::nullopt : unshared_for(crews, hardware, *period);
}

std::vector<Selection> thrifty_selections(const std::vector<NodeCrew>& crews, const Hardware& hardware) {
    constexpr int halvings = 40;
    double too_short = 0;
    double enough = 0;
    for (const NodeCrew& crew : crews) enough += seat_time(std::ranges::max(crew.lineups, {}, seat_time));
    for (int step = 0; step < halvings; step++) {
        const double middle = std::midpoint(too_short, enough);
        (thriftiest_for(crews, hardware, middle) ? enough : too_short) = middle;
    }
    std::vector<Selection> selections;
    for (const double slack : {1.0, 1.1, 1.25, 1.5, 2.0, 4.0, 16.0, 256.0})
        if (auto selection = thriftiest_for(crews, hardware, enough * slack))
            selections.push_back(*selection);
    return selections;
}

long workers_of(const Selection& selection) {
    long workers = 0;
    for (const Lineup* lineup : selection) workers += lineup->workers;
    return workers;
}

}  // namespace

std::vector<Selection> promising_selections(const std::vector<NodeCrew>& crews, const Hardware& hardware) {
    const long most_workers =
        std::max(worker_limit(hardware.cores), workers_of(fastest_within(crews, 1, false)));
    std::vector<Selection> selections;
    const auto add = [&](const Selection& selection) {
        if (workers_of(selection) <= most_workers &&
            std::ranges::find(selections, selection) == selections.end())
            selections.push_back(selection);
    };
    if (const std::optional<Selection> unshared = fastest_unshared(crews, hardware)) add(*unshared);
    for (const Selection& selection : thrifty_selections(crews, hardware)) add(selection);

    std::set<long> widths{1};
    for (const NodeCrew& crew : crews)
        for (const Lineup& lineup : crew.lineups) widths.insert(lineup.seats);
    for (const long width : widths)
        for (const bool with_gpus : {false, true}) add(fastest_within(crews, width, with_gpus));
    return selections;
}

}  // namespace udop
