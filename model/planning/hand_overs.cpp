#include "model/planning/hand_overs.hpp"

#include <set>

namespace udop {
namespace {

// For one token, at each end. An ordinary node's own time includes its end of a pipe.
constexpr double pipe_end_seconds = 0.3e-6;
constexpr double belt_end_seconds = 50e-9;
constexpr double copying_speed = 10e9;

constexpr double seconds_between_cores = 0.3e-6;
constexpr double tokens_in_a_round_trip = 1024;

bool is_straight(const Problem& problem, int node, const NodeLayout& layout) {
    return problem.nodes[node].suits_straight_calls && allows_straight_calls(*layout.pattern);
}

}  // namespace

bool allows_straight_calls(const Pattern& pattern) {
    const Kernel* kernel = pattern.kernel;
    return pattern.workers == 1 && !pattern.on_gpu() &&
           (kernel == nullptr || (!kernel->shape && kernel->requirements.empty()));
}

void count_hand_over(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer,
                     Crossing& crossing) {
    const Link& ends = problem.flow.links[link];
    const bool from_straight = is_straight(problem, ends.from.node, producer);
    const bool to_straight = is_straight(problem, ends.to.node, consumer);
    if (!from_straight || !to_straight || !problem.links[link].suits_a_ring) {
        if (from_straight) crossing.producer_seconds = pipe_end_seconds;
        if (to_straight) crossing.worker_seconds += pipe_end_seconds;
        return;
    }
    const Worker& from = producer.workers->front();
    const Worker& to = consumer.workers->front();
    if (from == to) return;
    crossing.worker_seconds = crossing.producer_seconds =
        belt_end_seconds + problem.links[link].bytes / copying_speed;
    if (from.host == to.host) {
        crossing.travel_seconds = seconds_between_cores;
    } else {
        crossing.worker_seconds += 2 * problem.hardware.network.latency_seconds / tokens_in_a_round_trip;
    }
}

int count_links_held_by_sources(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    const auto core_of = [&](int node) {
        const Worker& worker = layouts[node].workers->front();
        return std::pair(worker.host, worker.core);
    };
    std::set<std::pair<int, int>> blocked;
    for (int node = 0; node < problem.node_count(); node++)
        if (problem.flow.nodes[node].stream && problem.flow.nodes[node].effects)
            blocked.insert(core_of(node));

    int held = 0;
    for (int link = 0; !blocked.empty() && link < std::ssize(problem.links); link++) {
        const int from = problem.flow.links[link].from.node;
        const int to = problem.flow.links[link].to.node;
        if (layouts[to].pattern->workers > 1 || !blocked.contains(core_of(to))) continue;
        const bool follows_straight = core_of(from) == core_of(to) && problem.links[link].suits_a_ring &&
                                      is_straight(problem, from, layouts[from]) &&
                                      is_straight(problem, to, layouts[to]);
        if (!follows_straight) held++;
    }
    return held;
}

}  // namespace udop
