#include "scheduler/crews.hpp"

#include <map>
#include <numeric>
#include <set>

#include "model/planning/sizes.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

std::vector<std::vector<int>> group_nodes(const Problem& problem, Bond bond) {
    std::vector<int> leaders(problem.nodes.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](int node) {
        while (leaders[node] != node) node = leaders[node] = leaders[leaders[node]];
        return node;
    };
    const auto join = [&](int a, int b) {
        const auto [first, last] = std::minmax({leader_of(a), leader_of(b)});
        leaders[last] = first;
    };
    const auto is_split = [&](const PortRef& end) { return !problem.flow.nodes[end.node].split.empty(); };
    if (bond >= Bond::loops)
        for (int node = 0; node < problem.node_count(); node++) join(node, problem.nodes[node].first_in_gang);
    if (bond >= Bond::split_links)
        for (const Link& link : problem.flow.links)
            if (is_split(link.from) && is_split(link.to)) join(link.from.node, link.to.node);

    std::vector<std::vector<int>> groups(leaders.size());
    for (int node = 0; node < problem.node_count(); node++) groups[leader_of(node)].push_back(node);
    std::erase_if(groups, [](const std::vector<int>& group) { return group.empty(); });
    return groups;
}

/// The widest pattern that the seats can take, on the GPU if they have one, and the fastest of those.
const Cost* best_for_seats(const std::vector<Cost>& costs, long seats, bool on_gpu) {
    const auto merit = [](const Cost& cost) {
        return std::tuple(cost.pattern.workers, cost.pattern.on_gpu(), -cost.seconds);
    };
    const Cost* best = nullptr;
    for (const Cost& cost : costs) {
        if (cost.pattern.workers > seats || (cost.pattern.on_gpu() && !on_gpu)) continue;
        if (best == nullptr || merit(cost) > merit(*best)) best = &cost;
    }
    return best;
}

bool has_fixed_parts(const Problem& problem, int node, const Cost& cost) {
    return cost.exact_parts || problem.app.origins[node].parallel.parts.has_value();
}

/// Among the nodes of one width and rank, the one whose parts are fixed sets them, or else the slowest.
void match_all_parts(const Problem& problem, const std::vector<int>& nodes, std::vector<Cost>& choices) {
    const auto claim = [&](std::size_t member) {
        const Cost& cost = choices[member];
        const bool constrained = cost.pattern.is_split() && !cost.pattern.kernel->requirements.empty();
        return std::tuple(has_fixed_parts(problem, nodes[member], cost), constrained, cost.seconds);
    };
    const auto kind = [&](std::size_t member) {
        return std::pair(choices[member].pattern.workers, choices[member].pattern.parts.rank());
    };
    std::map<std::pair<long, int>, std::size_t> leaders;
    for (std::size_t member = 0; member < nodes.size(); member++) {
        std::size_t& leader = leaders.try_emplace(kind(member), member).first->second;
        if (claim(member) > claim(leader)) leader = member;
    }
    for (std::size_t member = 0; member < nodes.size(); member++)
        match_parts(problem, nodes[member], choices[member], choices[leaders[kind(member)]].pattern);
}

double seat_bytes(const Problem& problem, const std::vector<int>& nodes, int index, const Point& parts) {
    const Node& node = problem.flow.nodes[index];
    double bytes = known_share_bytes(node.outputs, node, parts);
    for (const int link : problem.nodes[index].links_in)
        if (const Link& ends = problem.flow.links[link]; !std::ranges::binary_search(nodes, ends.from.node))
            bytes += known_share_bytes(node.inputs[ends.to.port], node, parts);
    return bytes;
}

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
    }
    return lineup;
}

Crew crew_of_one(const Problem& problem, const Costs& costs, int node) {
    Crew crew{.nodes = {node}};
    for (const Cost& cost : costs[node]) crew.lineups.push_back(make_lineup(problem, crew.nodes, {cost}));
    return crew;
}

/// A lineup for each kind and number of seats that one of the nodes can fill.
std::vector<Lineup> joint_lineups(const Problem& problem, const Costs& costs, const std::vector<int>& nodes) {
    std::set<std::pair<long, bool>> seatings;
    for (const int node : nodes)
        for (const Cost& cost : costs[node]) seatings.emplace(cost.pattern.workers, cost.pattern.on_gpu());
    std::vector<Lineup> lineups;
    for (const auto& [seats, on_gpu] : seatings) {
        std::vector<Cost> choices;
        for (const int node : nodes)
            if (const Cost* cost = best_for_seats(costs[node], seats, on_gpu)) choices.push_back(*cost);
        if (choices.size() == nodes.size())
            lineups.push_back(make_lineup(problem, nodes, std::move(choices)));
    }
    return lineups;
}

}  // namespace

std::vector<Crew> form_crews(const Problem& problem, const Costs& costs, Bond bond) {
    std::vector<Crew> crews;
    for (const std::vector<int>& nodes : group_nodes(problem, bond)) {
        std::vector<Lineup> lineups =
            nodes.size() > 1 ? joint_lineups(problem, costs, nodes) : std::vector<Lineup>();
        if (lineups.empty())
            for (const int node : nodes) crews.push_back(crew_of_one(problem, costs, node));
        else
            crews.push_back({nodes, std::move(lineups)});
    }
    return crews;
}

void match_parts(const Problem& problem, int node, Cost& cost, const Pattern& other) {
    Pattern& pattern = cost.pattern;
    if (pattern.workers != other.workers || pattern.parts.rank() != other.parts.rank()) return;
    if (pattern.parts == other.parts || has_fixed_parts(problem, node, cost)) return;
    if (check_requirements(problem.flow, problem.flow.nodes[node], *pattern.kernel, other.parts) ==
        Verdict::holds)
        pattern.parts = other.parts;
}

}  // namespace udop
