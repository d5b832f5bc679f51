#include "model/cost_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "model/graph/hints.hpp"
#include "model/library/text.hpp"
#include "model/planning/hybrids.hpp"

namespace udop {
namespace {

constexpr long most_workers = 1 << 24;

using Row = ListedCost;

class RowReader {
public:
    RowReader(const JsonReader& json, const Application& app, const Cluster& cluster)
        : json_(json), app_(app) {
        for (const HostGroup& group : cluster.groups)
            if (!group.kind.empty()) kinds_.push_back(group.kind);
        for (int node = 0; node < std::ssize(app.flow.nodes); node++)
            nodes_[app.flow.nodes[node].name] = node;
    }

    std::optional<Row> read(const Json& value) {
        if (!json_.expect_object(value, "a cost", {"node", "kernel", "parallel", "seconds", "kind"}))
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
        if (const Json* kind = json_.optional(value, "kind", Json::Kind::string)) read_kind(*kind, row);
        if (!valid) return std::nullopt;
        if (seen_
                .emplace(row.node, row.kernel, row.cpu_kernel, row.workers,
                         to_string(row.parts.value_or(Point())), row.kind)
                .second)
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
        const auto names = [&] { return text::names_of(app_.flow.nodes); };
        json_.error(value, fmt::format("the graph has no node '{}'", value.string()),
                    hint_among(json_.diagnostics(), value.string(), names, "its nodes are"));
        return false;
    }

    /// One file may serve several clusters, so a kind that this one lacks is no error.
    void read_kind(const Json& value, Row& row) {
        row.kind = value.string();
        if (std::ranges::count(kinds_, value.string()) > 0 || !unknown_kinds_.insert(value.string()).second)
            return;
        json_.diagnostics().warning(
            json_.place(value),
            fmt::format("the cluster has no hosts of kind '{}', so its rows are left out", value.string()),
            spelling_hint(value.string(), kinds_, "its kinds are"));
    }

    bool read_kernel(const Json& value, Row& row) const {
        const Component& component = *app_.origins[row.node].component;
        if (component.udop.builtin && value.string() == component.udop.name) return true;
        std::vector<const Kernel*> kernels;
        for (const std::string& name : kernel_names(value.string())) {
            const auto found = std::ranges::find(component.kernels, name, &Kernel::name);
            if (found == component.kernels.end()) return refuse_kernel(value, component, name);
            kernels.push_back(&*found);
        }
        row.kernel = kernels.front();
        if (kernels.size() == 1) return true;
        const std::optional<KernelPair> pair = KernelPair::of(*kernels[0], *kernels[1]);
        if (pair)
            std::tie(row.kernel, row.cpu_kernel) = std::tie(pair->gpu, pair->cpu);
        else
            json_.error(value, "a hybrid takes one GPU kernel and one CPU kernel");
        return pair.has_value();
    }

    [[nodiscard]] bool refuse_kernel(const Json& value, const Component& component,
                                     const std::string& name) const {
        std::vector<std::string> names;
        if (component.udop.builtin) names.push_back(component.udop.name);
        for (const Kernel& kernel : component.kernels) names.push_back(kernel.name);
        json_.error(value, fmt::format("{} has no kernel '{}'", component.udop.name, name),
                    spelling_hint(name, names, "its kernels are"));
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
    std::set<std::tuple<int, const Kernel*, const Kernel*, long, std::string, std::optional<std::string>>>
        seen_;
    std::vector<std::string> kinds_;
    std::set<std::string> unknown_kinds_;
};

}  // namespace

std::vector<ListedCost> read_cost_rows(const JsonReader& json, const Json::Array& rows,
                                       const Application& app, const Cluster& cluster) {
    RowReader reader(json, app, cluster);
    std::vector<ListedCost> listed;
    for (const Json& value : rows)
        if (std::optional<Row> row = reader.read(value)) listed.push_back(std::move(*row));
    return listed;
}

}  // namespace udop
