#include "model/costs.hpp"

#include <fmt/format.h>

#include "model/cost_rows.hpp"
#include "model/planning/hardware.hpp"
#include "model/planning/hybrids.hpp"
#include "model/planning/patterns.hpp"

namespace udop {
namespace {

bool same_pattern(const ListedCost& a, const ListedCost& b) {
    return std::tie(a.kernel, a.cpu_kernel, a.workers, a.parts) ==
           std::tie(b.kernel, b.cpu_kernel, b.workers, b.parts);
}

/// The times of a row's pattern, from all of a node's rows. One without a kind serves the kinds that have none.
Cost times_of(const ListedCost& row, const std::vector<ListedCost>& rows, const Cluster& cluster) {
    Cost cost{.exact_parts = row.parts || row.cpu_kernel != nullptr,
              .group_seconds = std::vector(cluster.groups.size(), never),
              .listed = true};
    for (const bool has_kind : {false, true})
        for (const ListedCost& other : rows)
            for (std::size_t group = 0; group < cluster.groups.size() && same_pattern(row, other); group++)
                if (has_kind ? other.kind == cluster.groups[group].kind : !other.kind)
                    cost.group_seconds[group] = other.seconds;
    cost.seconds = std::ranges::min(cost.group_seconds);
    if (cost.seconds == std::ranges::max(cost.group_seconds)) cost.group_seconds.clear();
    return cost;
}

/// Gives the cost the row's pattern, if that fits. A hybrid's shares follow from the node's `costs` so far.
bool fit_row(const ListedCost& row, Cost& cost, const std::vector<Cost>& costs, const Application& app,
             const std::vector<const Kernel*>& candidates, const Cluster& cluster) {
    if (row.kernel == nullptr) return row.workers == 1;
    if (std::ranges::count(candidates, row.kernel) == 0) return false;
    if (row.cpu_kernel == nullptr) {
        const auto pattern = fit_pattern(app, row.node, *row.kernel, row.workers, cluster, row.parts);
        if (pattern) cost.pattern = *pattern;
        return pattern.has_value();
    }
    if (std::ranges::count(candidates, row.cpu_kernel) == 0 ||
        (row.parts && (*row.parts)[0] != row.workers) ||
        app.origins[row.node].parallel.workers.value_or(row.workers) != row.workers)
        return false;
    const std::vector<Cost> hybrids =
        hybrids_of(app, row.node, {row.kernel, row.cpu_kernel}, costs, cluster, row.workers);
    if (hybrids.empty()) return false;
    const Cost& best = *std::ranges::min_element(hybrids, {}, &Cost::seconds);
    cost.pattern = best.pattern;
    cost.group_seconds.resize(cluster.groups.size(), cost.seconds);
    for (std::size_t group = 0; group < cluster.groups.size(); group++)
        if (best.seconds_on(group) == never) cost.group_seconds[group] = never;
    return true;
}

std::vector<Cost> costs_of(std::vector<ListedCost> rows, const Application& app,
                           const std::vector<const Kernel*>& candidates, const Cluster& cluster) {
    std::ranges::stable_partition(rows, [](const ListedCost& row) { return row.cpu_kernel == nullptr; });
    std::vector<Cost> costs;
    for (auto row = rows.begin(); row != rows.end(); ++row) {
        if (std::any_of(rows.begin(), row,
                        [&](const ListedCost& earlier) { return same_pattern(*row, earlier); }))
            continue;
        Cost cost = times_of(*row, rows, cluster);
        if (cost.seconds < never && fit_row(*row, cost, costs, app, candidates, cluster))
            costs.push_back(std::move(cost));
    }
    return costs;
}

/// Patterns too wide for the cluster stay only where the user asked for that width or left no other.
void drop_oversized(std::vector<Cost>& costs, const NodeOrigin& origin, const Cluster& cluster) {
    const auto fits = [&](const Cost& cost) { return fits_unshared(cost.pattern, cluster); };
    if (!origin.parallel.workers && std::ranges::any_of(costs, fits)) std::erase_if(costs, std::not_fn(fits));
}

void report_missing(const JsonReader& json, const Application& app, int node, const Kernel& kernel,
                    const Cluster& cluster, bool has_rows) {
    const std::string& name = app.flow.nodes[node].name;
    const long workers = narrowest_pattern(app, node, kernel, cluster).value_or(Pattern()).workers;
    json.error(
        json.root().at("costs"),
        has_rows
            ? fmt::format("none of the costs of node '{}' fits its 'kernel', its 'parallel', its kernels' "
                          "REQUIRE and the cluster",
                          name)
            : fmt::format("node '{}' has no cost", name),
        fmt::format(R"(add a row such as {{"node": "{}", "kernel": "{}", "parallel": {}, "seconds": 0.01}})",
                    name, kernel.name, workers));
}

}  // namespace

std::optional<Costs> load_costs(const std::filesystem::path& file, const Application& app,
                                const Candidates& candidates, const Cluster& cluster,
                                Diagnostics& diagnostics) {
    const std::size_t earlier_errors = diagnostics.error_count();
    const std::optional<JsonReader> json = JsonReader::open(file, {}, diagnostics);
    if (!json || !json->expect_object(json->root(), "a costs file", {"version", "costs", "$schema"}) ||
        !json->check_version())
        return std::nullopt;
    const Json* rows = json->required(json->root(), "a costs file", "costs", Json::Kind::array);
    if (rows == nullptr) return std::nullopt;

    Costs costs(app.origins.size());
    std::vector<std::vector<ListedCost>> rows_of(costs.size());
    for (ListedCost& row : read_cost_rows(*json, rows->array(), app, cluster))
        rows_of[row.node].push_back(std::move(row));
    if (diagnostics.error_count() > earlier_errors) return std::nullopt;

    for (int node = 0; node < std::ssize(costs); node++) {
        costs[node] = costs_of(rows_of[node], app, candidates[node], cluster);
        drop_oversized(costs[node], app.origins[node], cluster);
        if (!costs[node].empty()) continue;
        if (app.flow.nodes[node].builtin)
            costs[node].push_back({.estimated = true});
        else
            report_missing(*json, app, node, *candidates[node].front(), cluster, !rows_of[node].empty());
    }
    if (diagnostics.error_count() > earlier_errors) return std::nullopt;
    return costs;
}

}  // namespace udop
