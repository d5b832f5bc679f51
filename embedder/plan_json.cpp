#include "embedder/plan_json.hpp"

namespace udop {
namespace {

Json worker_json(const Worker& worker, const Plan& plan) {
    Json json = Json::Object{{"host", plan.cluster_hosts[worker.host]}, {"core", worker.core}};
    if (worker.gpu != none) json.set("gpu", worker.gpu);
    return json;
}

Json tiling_json(const Dataflow& flow, const Fusion& fusion) {
    Json::Array nodes;
    for (int node = fusion.first_node; node < fusion.end_node; node++)
        nodes.emplace_back(flow.nodes[node].name);
    return Json::Object{{"depth", fusion.tiling.depth},
                        {"tile", Json::Array(fusion.tiling.tile.begin(), fusion.tiling.tile.end())},
                        {"nodes", std::move(nodes)}};
}

Json stage_json(const Application& app, const Plan& plan, std::size_t node) {
    const Cost& cost = plan.choices[node];
    const Kernel* kernel = cost.pattern.kernel;
    Json json =
        Json::Object{{"kernel", kernel != nullptr ? kernel->name : app.origins[node].component->udop.name},
                     {"target", to_string(kernel != nullptr ? kernel->target : Target::cpu)},
                     {"parallel", cost.pattern.workers}};
    if (cost.pattern.is_split())
        json.set("parts", Json::Array(cost.pattern.parts.begin(), cost.pattern.parts.end()));
    if (const std::optional<Hybrid>& hybrid = cost.pattern.hybrid) {
        json.set("cpu_kernel", hybrid->cpu_kernel->name);
        json.set("cuts", Json::Array(hybrid->cuts.begin(), hybrid->cuts.end()));
    }
    if (cost.fused) json.set("tiling", tiling_json(app.flow, cost.fused->fusion));
    if (const long steps = plan.program.stages[node].steps; steps > 1) json.set("steps", steps);
    json.set("seconds", cost.seconds);
    json.set("estimated", cost.estimated);
    Json::Array workers;
    for (const Worker& worker : plan.program.stages[node].workers)
        workers.push_back(worker_json(worker, plan));
    json.set("workers", std::move(workers));
    return json;
}

Json channel_json(const Dataflow& flow, const Link& link, const Transports& transports,
                  TransportKind network) {
    const Node& producer = flow.nodes[link.from.node];
    const Node& consumer = flow.nodes[link.to.node];
    Json::Array names;
    if (transports.memory) names.emplace_back("memory");
    if (transports.network) names.emplace_back(network == TransportKind::tcp ? "tcp" : "mpi");
    return Json::Object{{"from", producer.name + '.' + producer.outputs[link.from.port].name},
                        {"to", consumer.name + '.' + consumer.inputs[link.to.port].name},
                        {"transports", std::move(names)}};
}

}  // namespace

Json plan_json(const Application& app, const Plan& plan) {
    Json::Object stages;
    for (std::size_t node = 0; node < app.flow.nodes.size(); node++)
        stages.push_back({app.flow.nodes[node].name, stage_json(app, plan, node)});
    Json::Array channels;
    for (std::size_t link = 0; link < app.flow.links.size(); link++)
        if (!app.flow.links[link].carry)
            channels.push_back(
                channel_json(app.flow, app.flow.links[link], plan.transports[link], plan.access.transport));
    Json json = Json::Object{
        {"period", plan.period}, {"latency", plan.latency}, {"hosts_used", std::ssize(plan.program.hosts)}};
    if (plan.seconds) json.set("seconds", *plan.seconds);
    json.set("stages", std::move(stages));
    json.set("channels", std::move(channels));
    return json;
}

}  // namespace udop
