#include "explainer/printing.hpp"
#include "explainer/wording.hpp"

namespace udop {
namespace {

Json forecast_json(const Forecast& forecast) {
    return Json::Object{
        {"period", forecast.period}, {"period_with_transfers", forecast.pace}, {"latency", forecast.latency}};
}

Json load_json(const Load& load) {
    return Json::Object{
        {"name", load.name}, {"seconds", load.seconds}, {"transfer_seconds", load.transfer_seconds}};
}

Json limit_json(const Limit& limit) {
    constexpr std::array kinds{"core", "gpu", "link", "uplink", "loop", "cycle"};
    Json::Array loads;
    std::ranges::transform(limit.loads, back_inserter(loads), load_json);
    return Json::Object{{"kind", kinds.at(static_cast<int>(limit.kind))},
                        {"name", limit.name},
                        {"seconds", limit.seconds},
                        {"as_busy", limit.as_busy},
                        {"loads", loads}};
}

Json step_json(const PathStep& step) {
    Json json = load_json(step.load);
    json.set("travel_seconds", step.travel_seconds);
    json.set("waits_for_core", step.waits_for_core);
    return json;
}

Json cost_json(const Application& app, int node, const Cost& cost) {
    const Pattern& pattern = cost.pattern;
    Json json = Json::Object{{"kernel", kernel_text(app, node, pattern)}, {"parallel", pattern.workers}};
    if (pattern.is_split()) json.set("parts", Json::Array(pattern.parts.begin(), pattern.parts.end()));
    json.set("seconds", cost.seconds);
    json.set("source", source_text(cost));
    return json;
}

Json node_json(const PlanOrigins& origins, const Hardware& hardware, const NodeExplanation& about) {
    const Application& app = origins.app;
    Json runner_up;
    if (about.runner_up) {
        runner_up = cost_json(app, about.node, about.runner_up->cost);
        if (about.runner_up->forecast) runner_up.set("plan", forecast_json(*about.runner_up->forecast));
    }
    Json::Array others, ruled_out;
    for (const Cost& cost : about.others) others.push_back(cost_json(app, about.node, cost));
    for (const Exclusion& exclusion : about.exclusions)
        ruled_out.emplace_back(Json::Object{{"what", exclusion.what}, {"reason", exclusion.reason}});
    return Json::Object{{"chosen", cost_json(app, about.node, origins.plan.choices[about.node])},
                        {"where", place_text(hardware, origins.plan, about.node)},
                        {"tiling", about.tiling.empty() ? Json() : Json(about.tiling)},
                        {"runner_up", runner_up},
                        {"others", others},
                        {"ruled_out", ruled_out}};
}

}  // namespace

Json explanation_json(const PlanOrigins& origins, const Explanation& explanation) {
    const Hardware hardware(origins.cluster);
    Json::Array limits, path;
    std::ranges::transform(explanation.limits, back_inserter(limits), limit_json);
    std::ranges::transform(explanation.critical_path, back_inserter(path), step_json);
    Json::Object nodes;
    for (const NodeExplanation& about : explanation.nodes)
        nodes.push_back({origins.app.flow.nodes[about.node].name, node_json(origins, hardware, about)});
    return Json::Object{{"version", 1},
                        {"plan", forecast_json(explanation.forecast)},
                        {"one_token", explanation.is_one_token},
                        {"limits", limits},
                        {"critical_path", path},
                        {"nodes", nodes}};
}

}  // namespace udop
