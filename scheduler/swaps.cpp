#include "scheduler/swaps.hpp"

#include <fmt/format.h>

#include <array>
#include <span>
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

double largest_memory(const Hardware& hardware, bool of_gpu) {
    double largest = 0;
    for (const HostGroup& group : hardware.groups) {
        if (!of_gpu) largest = std::max(largest, memory_of(group));
        for (int gpu = 0; of_gpu && gpu < std::ssize(group.gpus); gpu++)
            largest = std::max(largest, memory_of(group, gpu));
    }
    return largest;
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
        if (const double excess = held - largest_memory(problem.hardware, pattern.on_gpu());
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

class Swapper {
public:
    Swapper(std::vector<std::vector<Option>> options, const Amounts& capacity)
        : options_(std::move(options)), capacity_(capacity) {
        for (const std::vector<Option>& list : options_) {
            chosen_.push_back(&list.front());
            for (int resource = 0; resource < resource_count; resource++)
                used_.at(resource) += list.front().needs.at(resource);
        }
    }

    [[nodiscard]] double used(Resource resource) const { return used_.at(resource); }
    [[nodiscard]] const std::vector<const Option*>& chosen() const { return chosen_; }

    /// Makes one swap that needs less of the resource, if there is any.
    bool shrink(Resource resource) {
        if (std::exchange(shrinking_, resource) != resource) too_large_.assign(chosen_.size(), 0);
        const double slowest = std::ranges::max(chosen_, {}, &Option::seconds)->seconds;
        const Option* best = nullptr;
        std::size_t best_node = 0;
        std::pair<bool, double> best_rank;
        for (std::size_t node = 0; node < chosen_.size(); node++) {
            const Option* next = next_smaller(node, resource);
            if (next == nullptr) continue;
            // First the swaps that stay within the slowest stage, then that of the node that is now fastest.
            const bool slows = next->seconds > slowest;
            const std::pair rank{slows, slows ? chosen_[node]->seconds : next->seconds};
            if (best == nullptr || rank < best_rank)
                std::tie(best, best_node, best_rank) = std::tie(next, node, rank);
        }
        if (best == nullptr) return false;
        used_ = used_after(best_node, *best);
        chosen_[best_node] = best;
        return true;
    }

private:
    [[nodiscard]] Amounts used_after(std::size_t node, const Option& option) const {
        Amounts used = used_;
        for (int resource = 0; resource < resource_count; resource++)
            used.at(resource) += option.needs.at(resource) - chosen_[node]->needs.at(resource);
        return used;
    }

    [[nodiscard]] const Option* next_smaller(std::size_t node, Resource resource) {
        const auto is_smaller = [&](const Option& option) {
            return option.needs.at(resource) <= chosen_[node]->needs.at(resource) - 1;
        };
        std::size_t& skipped = too_large_[node];
        while (skipped < options_[node].size() && !is_smaller(options_[node][skipped])) skipped++;
        for (const Option& option : std::span(options_[node]).subspan(skipped)) {
            if (!is_smaller(option)) continue;
            const Amounts used = used_after(node, option);
            if (std::equal(used.begin(), used.begin() + resource, capacity_.begin(), std::less_equal()))
                return &option;
        }
        return nullptr;
    }

    std::vector<std::vector<Option>> options_;
    Amounts capacity_;
    Amounts used_{};
    std::vector<const Option*> chosen_;
    Resource shrinking_ = resource_count;
    std::vector<std::size_t> too_large_;  ///< How many of each node's first options need no less of that.
};

}  // namespace

std::vector<Cost> swap_until_fit(const Problem& problem, const Costs& costs) {
    std::vector<std::vector<Option>> options;
    options.reserve(costs.size());
    for (int node = 0; node < problem.node_count(); node++)
        options.push_back(options_of(problem, node, costs[node]));

    const Amounts capacity = capacity_of(problem.hardware);
    Swapper swapper(std::move(options), capacity);
    for (const Resource resource : {gpus, cores, memory})
        while (swapper.used(resource) > capacity.at(resource))
            if (!swapper.shrink(resource))
                throw DiagnosticError(
                    shortage(problem.hardware, resource, swapper.used(resource), capacity.at(resource)));

    std::vector<Cost> choices;
    for (const Option* option : swapper.chosen()) choices.push_back(*option->cost);
    return choices;
}

}  // namespace udop
