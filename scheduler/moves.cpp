#include "scheduler/moves.hpp"

#include "scheduler/seating.hpp"

namespace udop {
namespace {

bool is_narrow(const Cost& cost, const Hardware& hardware) {
    constexpr long widest = 32;
    return !cost.pattern.hybrid && cost.pattern.workers <= std::min(widest, hardware.cores) &&
           gpus_of(cost.pattern) <= hardware.gpus;
}

bool same_core(const Worker& a, const Worker& b) { return a.host == b.host && a.core == b.core; }

}  // namespace

RandomMoves::RandomMoves(const Problem& problem, const Costs& costs, Scorer& scorer)
    : problem_(problem), scorer_(scorer), options_(costs.size()) {
    for (int node = 0; node < problem.node_count(); node++) {
        if (!is_narrow(cost_of(node), problem.hardware)) continue;
        for (const Cost& cost : costs[node])
            if (is_narrow(cost, problem.hardware)) options_[node].push_back(&cost);
        if (!options_[node].empty()) movable_.push_back(node);
    }
    for (int host = 0; host < std::ssize(problem.hardware.hosts); host++)
        if (problem.hardware.hosts[host].index_in_group == 0) first_hosts_.push_back(host);
}

double RandomMoves::fraction() {
    constexpr long steps = 1 << 30;
    return static_cast<double>(below(steps) + 1) / steps;
}

bool RandomMoves::propose() {
    bool possible = move_once();
    while (possible && below(3) == 0) possible = move_once();
    return possible;
}

bool RandomMoves::move_once() {
    enum Move { repattern, worker, node_alone, join, join_anew, together, trade, cores, hosts, move_count };
    const int node = one_of(movable_);
    const Worker seat_of_node = one_of(seats_of(node));
    switch (below(move_count)) {
        case repattern:
            return seat(node, *one_of(options_[node]), seats_of(node));
        case worker:
            return move_worker(node);
        case node_alone:
            return seat(node, *one_of(options_[node]), {some_seat()});
        case join:
            return follow(node, some_neighbour(node), true);
        case join_anew:
            return follow(node, some_neighbour(node), false);
        case together:
            return move_together(node);
        case trade:
            return trade_places(node, one_of(movable_));
        case cores: {
            const Worker other = some_seat();
            return trade_cores(seat_of_node, other, below(4) > 0);
        }
        default: {
            const int other = some_seat().host;
            return trade_hosts(seat_of_node.host, other, below(2) == 0);
        }
    }
}

/// If another of the node's workers is on the new core, the two change places.
bool RandomMoves::move_worker(int node) {
    Seats wishes = seats_of(node);
    Worker& moved = wishes[below(std::ssize(wishes))];
    const Worker target = some_seat();
    for (Worker& other : wishes)
        if (&other != &moved && same_core(other, target)) other = moved;
    moved = target;
    return seat(node, cost_of(node), wishes);
}

bool RandomMoves::follow(int node, int other, bool keeps_pattern) {
    Cost cost = keeps_pattern ? cost_of(node) : *one_of(options_[node]);
    match_parts(problem_, node, cost, cost_of(other).pattern);
    // Beside the other node it can work at the same time, and on its cores it need not fetch the tokens.
    Seats wishes = seats_of(other);
    if (below(2) == 0)
        for (Worker& wish : wishes) wish.core = (wish.core + 1) % problem_.hardware.hosts[wish.host].cores();
    return seat(node, cost, wishes);
}

/// Moves the node, and brings some of the nodes round it along.
bool RandomMoves::move_together(int node) {
    const Cost& cost = *one_of(options_[node]);
    Seats wishes = seats_of(node);
    if (below(3) > 0) {
        wishes.resize(below(2) == 0 ? 1 : cost.pattern.workers);
        std::ranges::generate(wishes, [&] { return some_seat(); });
    }
    if (!seat(node, cost, wishes)) return false;
    int last = node;
    do {
        last = some_neighbour(last);
        if (last != node && !options_[last].empty() && !follow(last, node, below(2) == 0)) return false;
    } while (below(3) > 0);
    return true;
}

bool RandomMoves::trade_places(int node, int other) {
    const Seats former = seats_of(node);
    return follow(node, other, below(2) == 0) &&
           seat(other, below(2) == 0 ? cost_of(other) : *one_of(options_[other]), former);
}

bool RandomMoves::trade_cores(const Worker& a, const Worker& b, bool both_ways) {
    return change_all([&](const Worker& worker) {
        const Worker& to = same_core(worker, a) ? b : both_ways && same_core(worker, b) ? a : worker;
        return Worker{to.host, to.core, worker.gpu};
    });
}

bool RandomMoves::trade_hosts(int a, int b, bool both_ways) {
    return change_all([&](Worker worker) {
        worker.host = worker.host == a ? b : both_ways && worker.host == b ? a : worker.host;
        return worker;
    });
}

/// A node that finds no room at its new place may take another pattern there.
template <class Change>
bool RandomMoves::change_all(const Change& change) {
    for (const int node : movable_) {
        const Seats& seats = seats_of(node);
        if (std::ranges::equal(seats, seats, {}, change)) continue;
        Seats wishes = seats;
        std::ranges::transform(wishes, wishes.begin(), change);
        if (!seat(node, below(4) > 0 ? cost_of(node) : *one_of(options_[node]), wishes)) return false;
    }
    return true;
}

bool RandomMoves::seat(int node, const Cost& cost, const Seats& wishes) {
    constexpr int most_tries = 4;
    Seats workers;
    workers.reserve(cost.pattern.workers);
    for (long index = 0; index < cost.pattern.workers; index++) {
        std::optional<Worker> found =
            seat_near(wishes[index * std::ssize(wishes) / cost.pattern.workers], cost, workers);
        if (!found && index > 0) found = seat_near(workers.back(), cost, workers);
        for (int tries = 0; !found && tries < most_tries; tries++)
            found = seat_near(some_seat(), cost, workers);
        if (!found) return false;
        workers.push_back(*found);
    }
    if (workers != seats_of(node) || cost.pattern != cost_of(node).pattern)
        scorer_.change(node, cost, std::move(workers));
    return true;
}

/// The wished core and GPU if the node has not taken them, or else others of that host.
std::optional<Worker> RandomMoves::seat_near(Worker wish, const Cost& cost, const Seats& taken) {
    const Host& host = problem_.hardware.hosts[wish.host];
    const auto find_free = [&](int Worker::*unit, int count) {
        const auto is_free = [&] {
            return std::ranges::none_of(taken, [&](const Worker& other) {
                return other.host == wish.host && other.*unit == wish.*unit;
            });
        };
        if (wish.*unit != none && wish.*unit < count && is_free()) return true;
        const int first = count > 1 ? below(count) : 0;
        for (int turn = 0; turn < count; turn++) {
            wish.*unit = (first + turn) % count;
            if (is_free()) return true;
        }
        return false;
    };
    if (cost.seconds_on(host.group_index) == never || !find_free(&Worker::core, host.cores()))
        return std::nullopt;
    if (!cost.pattern.on_gpu()) return Worker{wish.host, wish.core};
    return find_free(&Worker::gpu, host.gpus()) ? std::optional(wish) : std::nullopt;
}

/// A core of a host that is in use, or of any host.
Worker RandomMoves::some_seat() {
    const std::vector<Host>& hosts = problem_.hardware.hosts;
    int host = 0;
    if (below(2) == 0) {
        host = one_of(seats_of(below(problem_.node_count()))).host;
    } else {
        host = one_of(first_hosts_);
        host += below(std::ssize(hosts[host].group->names));
    }
    return {host, below(hosts[host].cores())};
}

int RandomMoves::some_neighbour(int node) {
    const NodeFacts& facts = problem_.nodes[node];
    const long inputs = std::ssize(facts.links_in);
    if (inputs + std::ssize(facts.links_out) == 0) return node;
    const int link = below(inputs + std::ssize(facts.links_out));
    return link < inputs ? problem_.flow.links[facts.links_in[link]].from.node
                         : problem_.flow.links[facts.links_out[link - inputs]].to.node;
}

}  // namespace udop
