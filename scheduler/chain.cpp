#include "scheduler/chain.hpp"

#include "model/planning/traffic.hpp"

namespace udop {
namespace {

bool is_chain(const Problem& problem) {
    for (int node = 0; node < problem.node_count(); node++)
        if (problem.nodes[node].end_of_gang != node + 1 || (node > 0 && problem.nodes[node].links_in.empty()))
            return false;
    return std::ranges::all_of(problem.flow.links, [](const Link& link) {
        return link.to.node == link.from.node + (link.loop == none ? 1 : 0) &&
               (link.loop != none || link.delay == 0);
    });
}

/// The cores and GPUs of a host that are taken, from its first ones on.
struct Taken {
    int cores = 0;
    int gpus = 0;

    std::vector<Worker> take(const Pattern& pattern) {
        std::vector<Worker> workers;
        for (long worker = 0; worker < pattern.workers; worker++)
            workers.push_back({0, cores++, pattern.has_gpu(worker) ? gpus++ : none});
        return workers;
    }
};

/// A choice of patterns for the first nodes.
struct Prefix {
    std::size_t option = 0;  ///< Of its last node.
    std::size_t before = 0;  ///< The prefix that it extends.
    long cores = 0;
    long gpus = 0;
    double later = 0;  ///< The seconds of all tokens after the first, at its slowest node's pace.
    double latency = 0;

    [[nodiscard]] bool outdoes(const Prefix& other) const {
        return cores <= other.cores && gpus <= other.gpus && later <= other.later && latency <= other.latency;
    }
};

/// Without sharing, a node's time depends on its own pattern and the one before. So of the prefixes that end in one
/// pattern, only those need extending that no other outdoes in every way.
class ChainSearch {
public:
    ChainSearch(const Problem& problem, const Costs& costs, double bound)
        : problem_(problem), costs_(costs), bound_(bound), rest_(costs.size() + 1) {
        for (int node = problem.node_count() - 1; node >= 0; node--) {
            const double least = std::ranges::min(costs[node], {}, &Cost::seconds).seconds;
            rest_[node] = {.cores = rest_[node + 1].cores + 1,
                           .later = std::max(rest_[node + 1].later, later_seconds(node, least)),
                           .latency = rest_[node + 1].latency + least};
        }
    }

    std::optional<Schedule> run() {
        std::vector<std::vector<Prefix>> prefixes{{Prefix()}};
        for (int node = 0; node < problem_.node_count(); node++) {
            std::vector<Prefix> longer;
            for (std::size_t option = 0; option < costs_[node].size(); option++)
                std::ranges::copy(extend(prefixes.back(), node, option), back_inserter(longer));
            if (longer.empty()) return std::nullopt;
            prefixes.push_back(std::move(longer));
        }
        const Prefix* prefix = &*std::ranges::min_element(
            prefixes.back(), {}, [](const Prefix& whole) { return whole.later + whole.latency; });
        Schedule schedule{std::vector<Cost>(costs_.size())};
        for (int node = problem_.node_count() - 1; node >= 0; prefix = &prefixes[node--][prefix->before])
            schedule.choices[node] = costs_[node][prefix->option];
        Taken taken;
        for (const Cost& cost : schedule.choices) schedule.workers.push_back(taken.take(cost.pattern));
        return schedule;
    }

private:
    [[nodiscard]] double later_seconds(int node, double seconds) const {
        return seconds * problem_.nodes[node].rate * problem_.further_tokens();
    }

    /// A worker's seconds for each of the node's tokens, with its copying.
    [[nodiscard]] double seconds_after(const Cost& before, int node, const Cost& cost) const {
        Taken taken;
        const std::vector<Worker> feeders = taken.take(before.pattern);
        const std::vector<Worker> workers = taken.take(cost.pattern);
        const NodeLayout feeder = lay_out(before, feeders);
        const NodeLayout own = lay_out(cost, workers);
        double seconds = cost.seconds;
        for (const int link : problem_.nodes[node].links_in)
            seconds += cross(problem_, link, problem_.flow.links[link].from.node == node ? own : feeder, own)
                           .worker_seconds *
                       problem_.links[link].rate / problem_.nodes[node].rate;
        return seconds;
    }

    [[nodiscard]] std::vector<Prefix> extend(const std::vector<Prefix>& prefixes, int node,
                                             std::size_t option) const {
        const Cost& cost = costs_[node][option];
        const Prefix& rest = rest_[node + 1];
        std::vector<Prefix> kept;
        double seconds = 0;
        for (std::size_t index = 0; index < prefixes.size(); index++) {
            const Prefix& before = prefixes[index];
            if (index == 0 || before.option != prefixes[index - 1].option)
                seconds = seconds_after(node > 0 ? costs_[node - 1][before.option] : Cost(), node, cost);
            const Prefix next{option,
                              index,
                              before.cores + cost.pattern.workers,
                              before.gpus + gpus_of(cost.pattern),
                              std::max(before.later, later_seconds(node, seconds)),
                              before.latency + seconds * static_cast<double>(cost.pattern.copies())};
            if (next.cores + rest.cores > problem_.hardware.cores || next.gpus > problem_.hardware.gpus ||
                std::max(next.later, rest.later) + next.latency + rest.latency >= bound_ ||
                std::ranges::any_of(kept, [&](const Prefix& other) { return other.outdoes(next); }))
                continue;
            std::erase_if(kept, [&](const Prefix& other) { return next.outdoes(other); });
            kept.push_back(next);
        }
        return kept;
    }

    const Problem& problem_;
    const Costs& costs_;
    double bound_;
    std::vector<Prefix> rest_;  ///< The least that the nodes from each one on can add.
};

}  // namespace

std::optional<Schedule> best_unshared_chain(const Problem& problem, const Costs& costs, double bound) {
    if (problem.hardware.hosts.size() > 1 || !is_chain(problem)) return std::nullopt;
    return ChainSearch(problem, costs, bound).run();
}

}  // namespace udop
