#include "explainer/exclusions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "explainer/wording.hpp"
#include "model/library/text.hpp"
#include "model/planning/hybrids.hpp"
#include "model/planning/patterns.hpp"
#include "model/planning/sizes.hpp"

namespace udop {
namespace {

using Reason = std::optional<std::string>;

std::string requirement_text(const Kernel& kernel) {
    std::vector<std::string> texts;
    for (const Expression& requirement : kernel.requirements) texts.push_back(requirement.text());
    return fmt::format("its REQUIRE {}", fmt::join(texts, ", "));
}

std::string widths_text(const std::vector<std::string>& widths) {
    if (widths.size() <= most_listed) return list_text(widths, "or");
    return fmt::format("{} widths from {} to {}", widths.size(), widths.front(), widths.back());
}

class Excluder {
public:
    Excluder(const PlanOrigins& origins, int node, const std::vector<Cost>& costs,
             const std::vector<ListedCost>& rows)
        : origins_(origins), index_(node), costs_(costs), rows_(rows) {}

    std::vector<Exclusion> run() {
        if (node_.builtin) return {};
        for (const Kernel& kernel : origin_.component->kernels) {
            if (const Reason reason = why_no_candidate(kernel)) {
                found_.push_back({kernel.name, *reason});
                continue;
            }
            if (pins_hybrid(origin_))
                found_.push_back({kernel.name + " alone", "the node's 'kernel' key pins a hybrid"});
            else
                exclude_widths(kernel);
            exclude_kinds(kernel);
        }
        if (const Reason reason = why_one_width())
            found_.push_back({origin_.parallel.workers ? "other widths" : "several workers", *reason});
        return std::move(found_);
    }

private:
    [[nodiscard]] Reason why_one_width() const {
        if (origin_.parallel.parts)
            return fmt::format("the node's 'parallel' is [{}]", fmt::join(*origin_.parallel.parts, ", "));
        if (origin_.parallel.workers)
            return fmt::format("the node's 'parallel' is {}", *origin_.parallel.workers);
        if (!node_.split.empty()) return std::nullopt;
        if (!node_.pure) return fmt::format("{} has neither SPLIT nor PURE", origin_.component->udop.name);
        if (!origin_.may_copy)
            return "it has no SPLIT, and as a STREAM or in this loop it must take its tokens in order";
        if (origin_.tokens == 1) return "it has no SPLIT, and copies need more than one token";
        return std::nullopt;
    }

    [[nodiscard]] Reason why_no_candidate(const Kernel& kernel) const {
        if (text::contains(origins_.candidates[index_], &kernel)) return std::nullopt;
        if (text::contains(origin_.passed_over, &kernel)) return "the node's 'kernel' key pins another";
        for (const auto& [variable, only] : kernel.only_types)
            if (const auto type = origin_.types.find(variable);
                type != origin_.types.end() && type->second != only)
                return fmt::format("it takes {} = {}, not {}", variable, to_string(only),
                                   to_string(type->second));
        if (!text::contains(origin_.kernels, &kernel))
            return "it has no SHAPE function that sets the node's open dimensions";
        if (Reason lack = lack_of_device(kernel, cluster_)) return lack;
        const auto is_known_to_lack = [&](const HostGroup& group) {
            return group.features && !may_run_on(kernel, group, cluster_);
        };
        if (std::ranges::all_of(cluster_.groups, is_known_to_lack))
            return fmt::format("it needs {}, which no host has among its 'features'",
                               list_text(kernel.features));
        if (origins_.obstacle)
            if (Reason reason = origins_.obstacle(kernel)) return reason;
        if (narrowest_pattern(origins_.app, index_, kernel, cluster_))
            return requirement_text(kernel) +
                   " can be checked only at run time, and another kernel takes any token";
        return requirement_text(kernel) +
               (origin_.parallel.workers ? " does not hold with the node's 'parallel'" : " does not hold");
    }

    [[nodiscard]] bool is_listed(const Kernel& kernel, long workers) const {
        return std::ranges::any_of(
            rows_, [&](const ListedCost& row) { return row.kernel == &kernel && row.workers == workers; });
    }

    /// Those with a time, and those that a user would look for.
    [[nodiscard]] std::set<long> widths_of(const Kernel& kernel, long seats) const {
        std::set<long> widths{origin_.parallel.workers.value_or(1)};
        if (why_one_width()) return widths;
        for (const Cost& cost : costs_)
            if (cost.pattern.kernel == &kernel && !cost.pattern.hybrid) widths.insert(cost.pattern.workers);
        for (const ListedCost& row : rows_)
            if (row.kernel == &kernel) widths.insert(row.workers);
        for (long width = 2; width < seats; width *= 2) widths.insert(width);
        widths.insert(seats);
        return widths;
    }

    [[nodiscard]] Reason why_not(const Kernel& kernel, long workers, long seats) const {
        const Pattern& chosen = origins_.plan.choices[index_].pattern;
        if (chosen.kernel == &kernel && chosen.workers == workers) return std::nullopt;
        for (const Cost& cost : costs_)
            if (cost.pattern.kernel == &kernel && cost.pattern.workers == workers)
                return memory_obstacle(node_, cost.pattern, cluster_);
        if (workers > seats)
            return fmt::format("the hosts that can run it have {}", count_text(seats, seat_name(&kernel)));
        if (!kernel.requirements.empty() && !fit_pattern(origins_.app, index_, kernel, workers, cluster_))
            return requirement_text(kernel) + " would not be sure to hold for every share";
        if (origins_.listed)
            return is_listed(kernel, workers) ? "its row in --costs does not fit the node or the hosts"
                                              : "--costs does not list it";
        if (node_.split.empty() && workers > origin_.tokens.value_or(workers))
            return fmt::format("the node gets only {}", count_text(origin_.tokens.value_or(0), "token"));
        return std::nullopt;
    }

    void exclude_widths(const Kernel& kernel) {
        long seats = 0;
        for (const HostGroup& group : cluster_.groups)
            if (may_run_on(kernel, group, cluster_))
                seats += std::ssize(group.names) * devices_of(group, kernel.target);
        std::map<std::string, std::vector<std::string>> widths_by_reason;
        for (const long workers : widths_of(kernel, std::max(seats, 1L)))
            if (const Reason reason = why_not(kernel, workers, seats))
                widths_by_reason[*reason].push_back(std::to_string(workers));
        for (const auto& [reason, widths] : widths_by_reason)
            found_.push_back({fmt::format("{} on {} {}{}", kernel.name, widths_text(widths),
                                          seat_name(&kernel), widths.back() == "1" ? "" : "s"),
                              reason});
    }

    void exclude_kinds(const Kernel& kernel) {
        if (kernel.target != Target::cpu) return;
        const bool has_times =
            std::ranges::any_of(costs_, [&](const Cost& cost) { return cost.pattern.kernel == &kernel; });
        long first_host = 0;
        for (std::size_t index = 0; index < cluster_.groups.size(); index++) {
            const HostGroup& group = cluster_.groups[index];
            const long first = std::exchange(first_host, first_host + std::ssize(group.names));
            const auto runs_there = [&](const Cost& cost) {
                return cost.pattern.kernel == &kernel && cost.seconds_on(index) < never;
            };
            if (has_times ? std::ranges::any_of(costs_, runs_there) : may_run_on(kernel, group, cluster_))
                continue;
            found_.push_back({group.kind.empty()
                                  ? fmt::format("{} on the group of host {}", kernel.name, first)
                                  : fmt::format("{} on hosts of kind '{}'", kernel.name, group.kind),
                              !may_run_on(kernel, group, cluster_) ? "it needs " + list_text(kernel.features)
                              : origins_.listed                    ? "--costs has no time for them"
                                                : "they cannot run it as this machine builds it"});
        }
    }

    const PlanOrigins& origins_;
    int index_;
    const std::vector<Cost>& costs_;
    const std::vector<ListedCost>& rows_;
    const Cluster& cluster_ = origins_.cluster;
    const Node& node_ = origins_.app.flow.nodes[index_];
    const NodeOrigin& origin_ = origins_.app.origins[index_];
    std::vector<Exclusion> found_;
};

}  // namespace

std::optional<std::string> memory_obstacle(const Node& node, const Pattern& pattern, const Cluster& cluster) {
    if (node.builtin || pattern.hybrid) return std::nullopt;
    const double largest = largest_memory(cluster.groups, pattern.on_gpu());
    const double bytes = known_share_bytes(node.inputs, node, pattern.parts) +
                         known_share_bytes(node.outputs, node, pattern.parts);
    if (bytes <= largest) return std::nullopt;
    return fmt::format("one worker's arrays would not fit the memory of a {}, which is {} at most",
                       pattern.on_gpu() ? "GPU" : "host", describe_bytes(largest));
}

std::vector<Exclusion> find_exclusions(const PlanOrigins& origins, int node, const std::vector<Cost>& costs,
                                       const std::vector<ListedCost>& rows) {
    return Excluder(origins, node, costs, rows).run();
}

}  // namespace udop
