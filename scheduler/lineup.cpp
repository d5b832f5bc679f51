#include "scheduler/lineup.hpp"

#include <map>

#include "model/planning/sizes.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

bool has_fixed_parts(const Problem& problem, int node, const Cost& cost) {
    return cost.exact_parts || problem.app.origins[node].parallel.parts.has_value();
}

/// Among the nodes of one width and rank, the one whose parts are fixed sets them, or else the slowest.
void match_all_parts(const Problem& problem, const std::vector<int>& nodes, std::vector<Cost>& choices) {
    const auto claim = [&](std::size_t member) {
        const Cost& cost = choices[member];
        const bool constrained = cost.pattern.kernel != nullptr && !cost.pattern.kernel->requirements.empty();
        return std::tuple(has_fixed_parts(problem, nodes[member], cost), constrained, cost.seconds);
    };
    const auto kind = [&](std::size_t member) {
        return std::pair(choices[member].pattern.workers, choices[member].pattern.parts.rank());
    };
    std::map<std::pair<long, int>, std::size_t> leaders;
    for (std::size_t member = 0; member < nodes.size(); member++) {
        if (choices[member].pattern.kernel == nullptr) continue;
        std::size_t& leader = leaders.try_emplace(kind(member), member).first->second;
        if (claim(member) > claim(leader)) leader = member;
    }
    for (std::size_t member = 0; member < nodes.size(); member++)
        if (choices[member].pattern.kernel != nullptr)
            match_parts(problem, nodes[member], choices[member], choices[leaders[kind(member)]].pattern);
}

double seat_bytes(const Problem& problem, const std::vector<int>& nodes, int index, const Point& parts) {
    const Node& node = problem.flow.nodes[index];
    // In a stream, one token is being made, one waits and one is being read.
    constexpr double most_tokens = 3;
    double bytes = known_share_bytes(node.outputs, node, parts) *
                   std::clamp(problem.nodes[index].rate * problem.tokens, 1.0, most_tokens);
    for (const int link : problem.nodes[index].links_in)
        if (const Link& ends = problem.flow.links[link]; !std::ranges::binary_search(nodes, ends.from.node))
            bytes += known_share_bytes(node.inputs[ends.to.port], node, parts);
    return bytes;
}

/// A split runs at the pace of its slowest host, so the load is that on the last group that it needs.
void weigh_groups(const Problem& problem, const std::vector<int>& nodes, Lineup& lineup) {
    const std::vector<HostGroup>& groups = problem.hardware.groups;
    const Pattern& widest = std::ranges::max_element(lineup.choices, {}, [](const Cost& cost) {
                                return std::pair(cost.pattern.on_gpu(), cost.pattern.workers);
                            })->pattern;
    std::vector<std::pair<double, long>> offers;
    for (std::size_t group = 0; group < groups.size(); group++) {
        const long seats = seats_of(groups[group], widest);
        double& load = lineup.group_loads.emplace_back(seats == 0 ? never : 0);
        for (std::size_t member = 0; member < nodes.size(); member++)
            load += lineup.choices[member].seconds_on(group) * problem.nodes[nodes[member]].rate;
        if (load < never) offers.emplace_back(load, seats);
    }
    std::ranges::sort(offers);
    lineup.load = never;
    long wanted = lineup.seats;
    for (auto offer = offers.begin(); offer != offers.end() && wanted > 0; wanted -= offer++->second)
        lineup.load = offer->first;
}

}  // namespace

Lineup make_lineup(const Problem& problem, const std::vector<int>& nodes, std::vector<Cost> choices) {
    match_all_parts(problem, nodes, choices);
    Lineup lineup{.choices = std::move(choices)};
    for (std::size_t member = 0; member < nodes.size(); member++) {
        const Cost& cost = lineup.choices[member];
        lineup.seats = std::max(lineup.seats, cost.pattern.workers);
        lineup.workers += cost.pattern.workers;
        lineup.on_gpu |= cost.pattern.on_gpu();
        lineup.load += cost.seconds * problem.nodes[nodes[member]].rate;
        lineup.bytes += seat_bytes(problem, nodes, nodes[member], cost.pattern.parts);
        if (cost.pattern.hybrid) lineup.helpers = cost.pattern.hybrid->cpu_workers;
    }
    if (std::ranges::any_of(lineup.choices, [](const Cost& cost) { return !cost.group_seconds.empty(); }))
        weigh_groups(problem, nodes, lineup);
    return lineup;
}

void match_parts(const Problem& problem, int node, Cost& cost, const Pattern& other) {
    Pattern& pattern = cost.pattern;
    if (pattern.workers != other.workers || pattern.parts.rank() != other.parts.rank()) return;
    if (pattern.kernel == nullptr || other.kernel == nullptr || other.hybrid) return;
    if (pattern.parts == other.parts || has_fixed_parts(problem, node, cost)) return;
    if (check_requirements(problem.flow, problem.flow.nodes[node], *pattern.kernel, other.parts) ==
        Verdict::holds)
        pattern.parts = other.parts;
}

}  // namespace udop
