#include "scheduler/swaps.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <utility>

#include "model/planning/sizes.hpp"

namespace udop {
namespace {

/// In the order in which a shortage is mended. A swap never undoes the mending of an earlier one, so it ends.
enum Resource { gpus, cores, memory, resource_count };
using Amounts = std::array<double, resource_count>;

struct Option {
    const Cost* cost = nullptr;
    double seconds = 0;  ///< For each token of the application.
    Amounts needs{};
};

Amounts capacity_of(const Hardware& hardware) {
    Amounts capacity{static_cast<double>(hardware.gpus), static_cast<double>(hardware.cores), 0};
    for (const Host& host : hardware.hosts) capacity[memory] += memory_of(*host.group);
    return capacity;
}

/// The node's patterns of which a worker fits some memory, the fastest first.
std::vector<Option> options_of(const Problem& problem, int index, const std::vector<Cost>& costs) {
    const Node& node = problem.flow.nodes[index];
    std::vector<Option> options;
    std::vector<std::tuple<double, double, bool>> misses;
    for (const Cost& cost : costs) {
        const Pattern& pattern = cost.pattern;
        const auto workers = static_cast<double>(pattern.workers);
        const double made = known_share_bytes(node.outputs, node, pattern.parts);
        const double held = made + known_share_bytes(node.inputs, node, pattern.parts);
        if (const double excess = held - largest_memory(problem.hardware.groups, pattern.on_gpu());
            excess > 0 && !pattern.hybrid) {
            misses.emplace_back(excess, held, pattern.on_gpu());
            continue;
        }
        // Inputs count where they are made.
        const Amounts needs{static_cast<double>(gpus_of(pattern)), workers,
                            pattern.on_gpu() ? 0 : made * workers};
        options.push_back({&cost, cost.seconds * problem.nodes[index].rate, needs});
    }
    std::ranges::stable_sort(options, {},
                             [](const Option& option) { return std::tie(option.seconds, option.needs); });
    if (!options.empty()) return options;
    const auto [excess, held, on_gpu] = std::ranges::min(misses);
    throw DiagnosticError(
        {.place = problem.app.origins[index].place,
         .message =
             fmt::format("memory is {} short: a worker of node '{}' holds at least {}, and no {} has over {}",
                         describe_bytes(excess), node.name, describe_bytes(held), on_gpu ? "GPU" : "host",
                         describe_bytes(held - excess)),
         .hint = "use smaller arrays or more memory, or spread SPLIT nodes over more hosts",
         .node = node.name});
}

Diagnostic shortage(const Hardware& hardware, Resource resource, double needed, double available) {
    if (resource == memory)
        return {.place = hardware.place,
                .message = fmt::format(
                    "memory is {} short: the graph needs at least {}, and the cluster has {}",
                    describe_bytes(needed - available), describe_bytes(needed), describe_bytes(available)),
                .hint = "use smaller arrays, more memory or more hosts"};
    const std::string_view unit = resource == gpus ? "GPU" : "core";
    return {.place = hardware.place,
            .message = fmt::format(
                "the cluster is {} {}{} short: the graph needs at least {} {}s, and it has {}",
                needed - available, unit, needed - available > 1 ? "s" : "", needed, unit, available),
            .hint = fmt::format(
                "the greedy scheduler gives each worker its own {}; --scheduler auto lets them share", unit)};
}

using Options = std::vector<std::vector<Option>>;

/// An option for each node, and what they need together.
struct Choice {
    std::vector<const Option*> chosen;
    Amounts used{};

    void take(std::size_t node, const Option& option) {
        for (int resource = 0; resource < resource_count; resource++)
            used.at(resource) += option.needs.at(resource) - chosen[node]->needs.at(resource);
        chosen[node] = &option;
    }
};

/// Makes the swaps that need less of one resource. It keeps them in order, so that none takes a look at all nodes.
class Swapper {
public:
    Swapper(const Options& options, const Amounts& capacity, Resource resource, Choice& choice)
        : options_(options), capacity_(capacity), resource_(resource), choice_(choice) {
        for (std::size_t node = 0; node < options.size(); node++) list(node);
    }

    /// Makes one swap, if there is any: one that stays within the slowest stage, or else that of the node that is
    /// now fastest.
    bool shrink() {
        std::optional<Swap> best = first_possible(&Shelf::by_new_seconds);
        if (best && best->seconds > *stage_seconds_.rbegin()) best = first_possible(&Shelf::by_old_seconds);
        if (!best) return false;
        unlist(best->node);
        choice_.take(best->node, *best->option);
        list(best->node);
        return true;
    }

private:
    struct Swap {
        double seconds = 0;
        std::size_t node = 0;
        const Option* option = nullptr;

        auto operator<=>(const Swap&) const = default;
    };

    /// The swaps that take the same of the resources that are mended already. All of them are possible, or none.
    struct Shelf {
        std::set<Swap> by_new_seconds;
        std::set<Swap> by_old_seconds;
    };

    /// The node's fastest smaller option for each shelf.
    [[nodiscard]] std::map<Amounts, const Option*> swaps_of(std::size_t node) const {
        const Amounts& now = choice_.chosen[node]->needs;
        std::map<Amounts, const Option*> swaps;
        for (const Option& option : options_[node]) {
            if (option.needs.at(resource_) > now.at(resource_) - 1) continue;
            Amounts more{};
            for (int mended = 0; mended < resource_; mended++)
                more.at(mended) = option.needs.at(mended) - now.at(mended);
            swaps.try_emplace(more, &option);
        }
        return swaps;
    }

    void list(std::size_t node) {
        const double seconds = choice_.chosen[node]->seconds;
        stage_seconds_.insert(seconds);
        for (const auto& [more, option] : swaps_of(node)) {
            shelves_[more].by_new_seconds.insert({option->seconds, node, option});
            shelves_[more].by_old_seconds.insert({seconds, node, option});
        }
    }

    void unlist(std::size_t node) {
        const double seconds = choice_.chosen[node]->seconds;
        stage_seconds_.erase(stage_seconds_.find(seconds));
        for (const auto& [more, option] : swaps_of(node)) {
            shelves_[more].by_new_seconds.erase({option->seconds, node, option});
            shelves_[more].by_old_seconds.erase({seconds, node, option});
        }
    }

    [[nodiscard]] bool has_room_for(const Amounts& more) const {
        for (int mended = 0; mended < resource_; mended++)
            if (choice_.used.at(mended) + more.at(mended) > capacity_.at(mended)) return false;
        return true;
    }

    [[nodiscard]] std::optional<Swap> first_possible(std::set<Swap> Shelf::*order) const {
        std::optional<Swap> first;
        for (const auto& [more, shelf] : shelves_) {
            const std::set<Swap>& swaps = shelf.*order;
            if (!swaps.empty() && has_room_for(more) && (!first || *swaps.begin() < *first))
                first = *swaps.begin();
        }
        return first;
    }

    const Options& options_;
    const Amounts& capacity_;
    Resource resource_;
    Choice& choice_;
    std::map<Amounts, Shelf> shelves_;
    std::multiset<double> stage_seconds_;
};

}  // namespace

std::vector<Cost> swap_until_fit(const Problem& problem, const Costs& costs) {
    Options options(costs.size());
    Choice choice;
    for (int node = 0; node < problem.node_count(); node++) {
        options[node] = options_of(problem, node, costs[node]);
        const Option& fastest = options[node].front();
        choice.chosen.push_back(&fastest);
        std::ranges::transform(choice.used, fastest.needs, choice.used.begin(), std::plus());
    }
    const Amounts capacity = capacity_of(problem.hardware);
    for (const Resource resource : {gpus, cores, memory}) {
        const double& used = choice.used.at(resource);
        if (used <= capacity.at(resource)) continue;
        for (Swapper swapper(options, capacity, resource, choice); used > capacity.at(resource);)
            if (!swapper.shrink())
                throw DiagnosticError(shortage(problem.hardware, resource, used, capacity.at(resource)));
    }
    std::vector<Cost> choices;
    for (const Option* option : choice.chosen) choices.push_back(*option->cost);
    return choices;
}

}  // namespace udop
