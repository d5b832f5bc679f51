#include "udopc/explain.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>

#include "explainer/printing.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

std::vector<int> nodes_named(const std::vector<std::string>& names, const Dataflow& flow) {
    const auto answers_to = [](const Node& node, const std::string& name) {
        return node.name == name || node.name.starts_with(name + '.');
    };
    for (const std::string& name : names)
        if (std::ranges::none_of(flow.nodes, [&](const Node& node) { return answers_to(node, name); }))
            throw DiagnosticError({.message = fmt::format("the graph has no node '{}'", name),
                                   .hint = spelling_hint(name, text::names_of(flow.nodes), "its nodes are")});
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(flow.nodes); node++)
        if (names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
                return answers_to(flow.nodes[node], name);
            }))
            nodes.push_back(node);
    return nodes;
}

/// Of a file that has passed its checks.
std::optional<std::vector<ListedCost>> listed_costs(const std::filesystem::path& file, const Input& input) {
    // A pipe can be read only once.
    if (std::error_code error; !std::filesystem::is_regular_file(file, error))
        return file.empty() ? std::nullopt : std::optional(std::vector<ListedCost>());
    Diagnostics repeated;
    const std::optional<JsonReader> json = JsonReader::open(file, {}, repeated);
    if (!json) return std::nullopt;
    return read_cost_rows(*json, json->root().at("costs").array(), input.app, input.cluster);
}

/// Asking may start pkg-config, and many nodes share a kernel.
KernelObstacle remembered_obstacles(const Toolchain& toolchain) {
    const auto answers = std::make_shared<std::map<const Kernel*, std::optional<std::string>>>();
    return [answers, &toolchain](const Kernel& kernel) {
        if (!answers->contains(&kernel)) answers->emplace(&kernel, why_unusable(kernel, toolchain));
        return answers->at(&kernel);
    };
}

}  // namespace

int explain(CompileOptions compiling, const ExplainOptions& options) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::seconds time_for_runners_up{3};
    constexpr std::size_t most_nodes_to_replan = 200;

    compiling.output.clear();
    Toolchain toolchain = find_toolchain();
    const std::optional<Planned> planned = make_plan(compiling, toolchain);
    if (!planned) return EXIT_FAILURE;
    const Input& input = planned->input;
    const bool would_build = !compiling.plan_only || compiling.costs.empty();
    const PlanOrigins origins{.app = input.app,
                              .cluster = input.cluster,
                              .candidates = input.candidates,
                              .costs = planned->costs,
                              .plan = planned->plan,
                              .greedy = compiling.greedy,
                              .obstacle = would_build ? remembered_obstacles(toolchain) : KernelObstacle(),
                              .listed = listed_costs(compiling.costs, input)};

    const std::vector<int> nodes = nodes_named(options.nodes, input.app.flow);
    const Clock::time_point deadline = Clock::now() + time_for_runners_up;
    const auto replan = [&](const Costs& costs) -> std::optional<Plan> {
        const bool were_named = nodes.size() <= options.nodes.size();
        if (!were_named && (nodes.size() > most_nodes_to_replan || Clock::now() > deadline))
            return std::nullopt;
        return plan_from(costs, input, compiling);
    };
    const Explanation explanation = explain_plan(origins, nodes, replan);
    fmt::print("{}", options.json ? explanation_json(origins, explanation).dump()
                                  : explanation_text(origins, explanation, !options.nodes.empty()));
    return EXIT_SUCCESS;
}

}  // namespace udop
