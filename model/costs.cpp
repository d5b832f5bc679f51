#include "model/costs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "model/json_reader.hpp"
#include "model/planning/patterns.hpp"

namespace udop {
namespace {

constexpr long most_workers = 1 << 24;

/// A row that is well formed, though it may not fit.
struct Row {
    int node = none;
    const Kernel* kernel = nullptr;
    long workers = 1;
    std::optional<Point> parts;
    double seconds = 0;
};

class RowReader {
public:
    RowReader(const JsonReader& json, const Application& app) : json_(json), app_(app) {
        for (int node = 0; node < std::ssize(app.flow.nodes); node++)
            nodes_[app.flow.nodes[node].name] = node;
    }

    std::optional<Row> read(const Json& value) {
        if (!json_.expect_object(value, "a cost", {"node", "kernel", "parallel", "seconds"}))
            return std::nullopt;
        const Json* node = json_.required(value, "a cost", "node", Json::Kind::string);
        const Json* kernel = json_.required(value, "a cost", "kernel", Json::Kind::string);
        const Json* parallel = json_.required(value, "a cost", "parallel");
        const Json* seconds = json_.required(value, "a cost", "seconds", Json::Kind::real);
        Row row;
        bool valid = seconds != nullptr && read_seconds(*seconds, row);
        if (node == nullptr || !read_node(*node, row)) return std::nullopt;
        valid &= kernel != nullptr && read_kernel(*kernel, row);
        valid &= parallel != nullptr && read_parallel(*parallel, row);
        if (!valid) return std::nullopt;
        if (seen_.emplace(row.node, row.kernel, row.workers, to_string(row.parts.value_or(Point()))).second)
            return row;
        json_.error(value, fmt::format("this pattern of node '{}' already has a cost", node->string()),
                    "remove one of the two rows");
        return std::nullopt;
    }

private:
    bool read_seconds(const Json& value, Row& row) const {
        row.seconds = value.real();
        if (std::isfinite(row.seconds) && row.seconds >= 0) return true;
        json_.error(value, "'seconds' must be a finite number that is not negative");
        return false;
    }

    bool read_node(const Json& value, Row& row) const {
        if (const auto found = nodes_.find(value.string()); found != nodes_.end()) {
            row.node = found->second;
            return true;
        }
        std::vector<std::string> names;
        for (const Node& node : app_.flow.nodes) names.push_back(node.name);
        json_.error(value, fmt::format("the graph has no node '{}'", value.string()),
                    spelling_hint(value.string(), names, "its nodes are"));
        return false;
    }

    bool read_kernel(const Json& value, Row& row) const {
        const Component& component = *app_.origins[row.node].component;
        std::vector<std::string> names;
        if (component.udop.builtin) names.push_back(component.udop.name);
        for (const Kernel& kernel : component.kernels) {
            names.push_back(kernel.name);
            if (kernel.name == value.string()) row.kernel = &kernel;
        }
        if (std::ranges::find(names, value.string()) != names.end()) return true;
        json_.error(value, fmt::format("{} has no kernel '{}'", component.udop.name, value.string()),
                    spelling_hint(value.string(), names, "its kernels are"));
        return false;
    }

    bool read_parallel(const Json& value, Row& row) const {
        if (value.kind() != Json::Kind::array) {
            row.workers = json_.integer(value, "'parallel'", 1, most_workers).value_or(0);
            return row.workers > 0;
        }
        const Node& node = app_.flow.nodes[row.node];
        if (value.array().empty() || value.array().size() != node.split.size()) {
            json_.error(value,
                        fmt::format("node '{}' has {} SPLIT dimensions, but 'parallel' lists {}", node.name,
                                    node.split.size(), value.array().size()),
                        "give the parts of each SPLIT dimension, or a number of workers");
            return false;
        }
        Point parts;
        for (const Json& element : value.array()) {
            const std::optional<long> count =
                json_.integer(element, "a part count", 1, most_workers / row.workers);
            if (!count) return false;
            parts.push_back(*count);
            row.workers *= *count;
        }
        row.parts = parts;
        return true;
    }

    const JsonReader& json_;
    const Application& app_;
    std::map<std::string, int> nodes_;
    std::set<std::tuple<int, const Kernel*, long, std::string>> seen_;
};

std::optional<Pattern> fit_row(const Row& row, const Application& app, const Candidates& candidates,
                               const Cluster& cluster) {
    if (row.kernel == nullptr) return row.workers == 1 ? std::optional(Pattern()) : std::nullopt;
    if (std::ranges::count(candidates[row.node], row.kernel) == 0) return std::nullopt;
    return fit_pattern(app, row.node, *row.kernel, row.workers, cluster, row.parts);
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
    if (!json || !json->expect_object(json->root(), "a costs file", {"version", "costs"}) ||
        !json->check_version())
        return std::nullopt;
    const Json* rows = json->required(json->root(), "a costs file", "costs", Json::Kind::array);
    if (rows == nullptr) return std::nullopt;

    Costs costs(app.origins.size());
    std::vector<bool> has_rows(costs.size());
    RowReader reader(*json, app);
    for (const Json& value : rows->array()) {
        const std::optional<Row> row = reader.read(value);
        if (!row) continue;
        has_rows[row->node] = true;
        if (const std::optional<Pattern> pattern = fit_row(*row, app, candidates, cluster))
            costs[row->node].push_back({*pattern, row->seconds, false, row->parts.has_value()});
    }
    if (diagnostics.error_count() > earlier_errors) return std::nullopt;

    for (int node = 0; node < std::ssize(costs); node++) {
        drop_oversized(costs[node], app.origins[node], cluster);
        if (!costs[node].empty()) continue;
        if (app.flow.nodes[node].builtin)
            costs[node].push_back({.estimated = true});
        else
            report_missing(*json, app, node, *candidates[node].front(), cluster, has_rows[node]);
    }
    if (diagnostics.error_count() > earlier_errors) return std::nullopt;
    return costs;
}

}  // namespace udop
