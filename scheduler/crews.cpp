#include "scheduler/crews.hpp"

#include <numeric>
#include <set>

#include "model/planning/file_shares.hpp"

namespace udop {
namespace {

std::vector<std::vector<int>> group_nodes(const Problem& problem, const Costs& costs, Bond bond) {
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
    const auto is_split = [&](const PortRef& end) { return costs[end.node].back().pattern.is_split(); };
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
        if (cost.pattern.workers > seats || cost.pattern.hybrid || (cost.pattern.on_gpu() && !on_gpu))
            continue;
        if (best == nullptr || merit(cost) > merit(*best)) best = &cost;
    }
    return best;
}

NodeCrew crew_of_one(const Problem& problem, const Costs& costs, int node) {
    NodeCrew crew{.nodes = {node}};
    for (const Cost& cost : costs[node]) crew.lineups.push_back(make_lineup(problem, crew.nodes, {cost}));
    return crew;
}

/// Gives each file in a crew the boxes of a node of the crew that it is linked to.
void follow_neighbours(const Problem& problem, const Costs& costs, const std::vector<int>& nodes,
                       std::vector<Cost>& choices) {
    for (std::size_t member = 0; member < nodes.size(); member++) {
        const int file = nodes[member];
        if (!is_split_file(problem.flow.nodes[file]) || costs[file].size() == 1) continue;
        const NodeFacts& facts = problem.nodes[file];
        for (const int link : facts.links_in.empty() ? facts.links_out : facts.links_in) {
            const Link& ends = problem.flow.links[link];
            const int other = ends.from.node == file ? ends.to.node : ends.from.node;
            const auto found = std::ranges::lower_bound(nodes, other);
            if (found == nodes.end() || *found != other || problem.flow.nodes[other].builtin) continue;
            const Point parts = parts_beside(problem, file, link, choices[found - nodes.begin()].pattern);
            choices[member] = cost_in_shares(problem, file, costs[file].front(), parts);
            break;
        }
    }
}

/// A lineup for each kind and number of seats that one of the nodes can fill.
std::vector<Lineup> joint_lineups(const Problem& problem, const Costs& costs, const std::vector<int>& nodes) {
    std::set<std::pair<long, bool>> seatings;
    for (const int node : nodes)
        for (const Cost& cost : costs[node])
            if (!cost.pattern.hybrid) seatings.emplace(cost.pattern.workers, cost.pattern.on_gpu());
    std::vector<Lineup> lineups;
    for (const auto& [seats, on_gpu] : seatings) {
        std::vector<Cost> choices;
        for (const int node : nodes)
            if (const Cost* cost = best_for_seats(costs[node], seats, on_gpu)) choices.push_back(*cost);
        if (choices.size() < nodes.size()) continue;
        // Files can follow only once the other nodes have agreed on their parts.
        choices = make_lineup(problem, nodes, std::move(choices)).choices;
        follow_neighbours(problem, costs, nodes, choices);
        if (Lineup lineup = make_lineup(problem, nodes, std::move(choices)); lineup.load < never)
            lineups.push_back(std::move(lineup));
    }
    return lineups;
}

}  // namespace

std::vector<NodeCrew> form_crews(const Problem& problem, const Costs& costs, Bond bond) {
    std::vector<NodeCrew> crews;
    for (const std::vector<int>& nodes : group_nodes(problem, costs, bond)) {
        std::vector<Lineup> lineups =
            nodes.size() > 1 ? joint_lineups(problem, costs, nodes) : std::vector<Lineup>();
        if (lineups.empty())
            for (const int node : nodes) crews.push_back(crew_of_one(problem, costs, node));
        else
            crews.push_back({nodes, std::move(lineups)});
    }
    return crews;
}

}  // namespace udop
