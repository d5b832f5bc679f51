#include "embedder/rearrange.hpp"

#include "embedder/like_hosts.hpp"
#include "embedder/placement.hpp"
#include "embedder/seats.hpp"
#include "embedder/swaps.hpp"
#include "embedder/switch_tree.hpp"
#include "model/planning/forecast.hpp"
#include "model/planning/memory.hpp"

namespace udop {
namespace {

constexpr double past_rounding = 1 + 1e-9;
constexpr double own_links = 2;  // The distance between two hosts on one switch.

double host_distance(const Network& network, int from, int to) {
    if (network.switches.empty()) return own_links;
    return own_links + switch_distance(network, network.switch_of_host[from], network.switch_of_host[to]);
}

/// What a move is judged by.
struct Outlook {
    Outlook(const Problem& problem, const Schedule& schedule) {
        const Network& network = problem.hardware.network;
        const std::vector<NodeLayout> layouts = lay_out(schedule);
        const std::vector<Flow> flows = flows_between_hosts(problem, layouts);
        for (const Flow& flow : flows) traffic += flow.bytes * host_distance(network, flow.from, flow.to);
        Traffic times = estimate_traffic(problem, layouts);
        times.busiest_link = std::max(times.busiest_link, busiest_uplink(network, flows));
        limits = {memory_excess(problem, layouts), period_of(problem, schedule, times),
                  duration_of(problem, schedule, times), period_of(problem, schedule, links_only(times))};
    }

    [[nodiscard]] bool beats(const Outlook& other) const {
        const auto is_within = [](double own, double others) { return own <= others * past_rounding; };
        return traffic * past_rounding < other.traffic && std::ranges::equal(limits, other.limits, is_within);
    }

    double traffic = 0;
    std::array<double, 4> limits{};
};

long count_workers(const Schedule& schedule) {
    long workers = 0;
    for (const Cost& cost : schedule.choices) workers += cost.pattern.workers;
    return workers;
}

/// How many outlooks take about a tenth of a second.
long affordable_outlooks(const Problem& problem, const Schedule& schedule) {
    constexpr long nanoseconds = 100'000'000, per_end = 500, per_core = 10, per_host = 100;
    long ends = 1;
    for (const Link& link : problem.flow.links)
        ends += 2 + schedule.choices[link.from.node].pattern.workers +
                schedule.choices[link.to.node].pattern.workers;
    return nanoseconds / (per_end * ends + per_core * problem.hardware.cores +
                          per_host * std::ssize(problem.hardware.hosts));
}

void move_cores(const Problem& problem, Schedule& schedule) {
    constexpr long most_workers = 20'000;  // Wider plans are too costly to judge.
    constexpr double least_bytes = 256;    // A few scalars for each token are no reason to move.
    if (count_workers(schedule) > most_workers || hosts_with_workers(problem.hardware, schedule).size() < 2)
        return;
    const CoreSeats seats(problem.hardware, schedule);
    std::optional<Outlook> best;
    const auto accepts = [&](const std::vector<int>& places) {
        if (!best) best.emplace(problem, schedule);
        const Outlook outlook(problem, seats.moved(places));
        if (!outlook.beats(*best)) return false;
        best = outlook;
        return true;
    };
    schedule = seats.moved(swap_closer(
        {.items = seats.taken(),
         .flows = flows_between_cores(problem, lay_out(schedule), seats.numbers(), seats.taken()),
         .bin_of_slot = seats.hosts(),
         .distance = [&](int from, int to) { return host_distance(problem.hardware.network, from, to); },
         .may_move = [&](int from, int to) { return seats.may_move(from, to); },
         .accepts = accepts,
         .most_trials = affordable_outlooks(problem, schedule),
         .least_gain = least_bytes * own_links}));
}

/// Like hosts differ only in their switches, so only the load on the uplinks can change.
void move_hosts(const Problem& problem, Schedule& schedule) {
    const Network& network = problem.hardware.network;
    const std::vector<int> likeness = likeness_of_hosts(problem.hardware, schedule.choices);
    std::vector<int> hosts = hosts_with_workers(problem.hardware, schedule);  // By slot, the idle ones last.
    SwapProblem swaps{.items = static_cast<int>(hosts.size())};
    std::vector<int> slot_of(likeness.size(), none);
    for (int slot = 0; slot < swaps.items; slot++) slot_of[hosts[slot]] = slot;
    for (int host = 0; host < std::ssize(slot_of); host++)
        if (slot_of[host] == none) hosts.push_back(host);
    for (const int host : hosts) swaps.bin_of_slot.push_back(network.switch_of_host[host]);

    const std::vector<NodeLayout> layouts = lay_out(schedule);
    std::vector<Flow> flows = flows_between_hosts(problem, layouts);
    for (const Flow& flow : flows) swaps.flows.push_back({slot_of[flow.from], slot_of[flow.to], flow.bytes});
    double most_seconds = busiest_uplink(network, flows);
    if (most_seconds > 0)
        most_seconds = std::max(most_seconds,
                                period_of(problem, schedule, links_only(estimate_traffic(problem, layouts))));

    constexpr long affordable_flows = 2'000'000;
    swaps.distance = [&](int from, int to) { return switch_distance(network, from, to); };
    swaps.may_move = [&](int item, int slot) { return likeness[hosts[item]] == likeness[hosts[slot]]; };
    swaps.most_trials = affordable_flows / (std::ssize(flows) + std::ssize(network.switches));
    swaps.accepts = [&](const std::vector<int>& slots) {
        std::ranges::transform(swaps.flows, flows.begin(), [&](const Flow& flow) {
            return Flow{hosts[slots[flow.from]], hosts[slots[flow.to]], flow.bytes};
        });
        return busiest_uplink(network, flows) <= most_seconds * past_rounding;
    };
    const std::vector<int> slots = swap_closer(swaps);
    std::vector<int> targets(hosts.size());
    for (int item = 0; item < swaps.items; item++) targets[hosts[item]] = hosts[slots[item]];
    rename_hosts(targets, schedule);
}

}  // namespace

Schedule arrange_workers(const Problem& problem, Schedule schedule) {
    if (schedule.workers.empty())
        schedule.workers = place_unshared(problem, schedule.choices);
    else
        close_gaps(problem.hardware, schedule);
    move_cores(problem, schedule);
    if (problem.hardware.network.switches.empty())
        close_gaps(problem.hardware, schedule);  // A host may have lost all its workers.
    else
        move_hosts(problem, schedule);
    return schedule;
}

}  // namespace udop
