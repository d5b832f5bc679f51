#include "pipeline/blueprint.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/nodes.hpp"

namespace udop::pipeline {
namespace {

class Draughtsman {
public:
    Draughtsman(const Graph& graph, const Wiring& wiring, const Times& times, const Mapping& mapping)
        : graph_(graph),
          wiring_(wiring),
          times_(times),
          mapping_(mapping),
          node_of_part_(graph.parts.size(), none),
          sources_(wiring.links.size()) {
        plan_.program.hosts = {"localhost"};
        plan_.device_of_part = mapping.device_of_part;
        plan_.period = mapping.period;
        flow_.settings.push_back({.name = "once", .value = std::int64_t{1}});
    }

    void add_stage(const StagePlan& stage) {
        const PartList& parts = stage.parts;
        const int core = std::exchange(cores_, cores_ + stage.copies), first = node_count();
        const int loop = parts.size() > 1 ? static_cast<int>(flow_.loops.size()) : none;
        plan_.steps.push_back({.first_node = first,
                               .end_node = first + static_cast<int>(parts.size()),
                               .seconds = stage.seconds,
                               .copies = stage.copies});
        // A loop of one iteration fires its nodes in order, and waits for the device only at its end.
        if (loop != none)
            flow_.loops.push_back({.name = graph_.parts[parts.front()].name,
                                   .first_node = first,
                                   .end_node = plan_.steps.back().end_node,
                                   .count = 0});
        for (const int part : parts) {
            Node node = node_of(graph_.parts[part].name, wiring_.of_part[part]);
            node.stream = graph_.parts[part].as<InputStream>() != nullptr;
            node.pure = stage.copies > 1;
            node.loop = loop;
            node_of_part_[part] = node_count();
            add_node(std::move(node), part, {.core = core, .gpu = memory_of(part)});
            for (int copy = 1; copy < stage.copies; copy++)
                plan_.program.stages.back().workers.push_back({.core = core + copy, .gpu = memory_of(part)});
        }
        for (std::size_t link = 0; link < wiring_.links.size(); link++)
            if (std::ranges::count(parts, wiring_.links[link].from.node) > 0)
                sources_[link] = route(wiring_.links[link]);
    }

    Blueprint finish() && {
        for (std::size_t index = 0; index < wiring_.links.size(); index++) {
            Link link = wiring_.links[index];
            link.from = sources_[index];
            link.to.node = node_of_part_[link.to.node];
            if (link.delay == 0 && step_of(link.from) == step_of(link.to))
                link.loop = flow_.nodes[link.to.node].loop;
            flow_.links.push_back(link);
        }
        size_rings();
        return std::move(plan_);
    }

private:
    [[nodiscard]] int node_count() const { return static_cast<int>(flow_.nodes.size()); }
    [[nodiscard]] int memory_of(int part) const { return times_.memory_of(mapping_.device_of_part[part]); }
    [[nodiscard]] int step_of(PortRef port) const { return plan_.step_of_node[port.node]; }

    void add_node(Node node, int part, Worker worker) {
        plan_.program.stages.push_back({.kernel = node.builtin ? "" : node.name,
                                        .workers = {worker},
                                        .returns_status = node.stream,
                                        .api = Api::opencl});
        flow_.nodes.push_back(std::move(node));
        plan_.part_of_node.push_back(part);
        plan_.step_of_node.push_back(static_cast<int>(plan_.steps.size()) - 1);
    }

    /// The port that the link's reader gets its blocks from. A constant, or a block within a stage, it fetches itself.
    PortRef route(const Link& link) {
        PortRef port{node_of_part_[link.from.node], link.from.port};
        const int from = memory_of(link.from.node), to = memory_of(link.to.node);
        if (from == to || link.constant || node_of_part_[link.to.node] != none) return port;
        if (from != none) port = transfer(port, link.from, from, none);
        return to == none ? port : transfer(port, link.from, none, to);
    }

    PortRef transfer(PortRef port, PortRef origin, int from, int to) {
        const auto [known, is_new] = transfers_.try_emplace({port, to}, PortRef{node_count(), 0});
        if (!is_new) return known->second;
        const Ports& producer = wiring_.of_part[origin.node];
        const std::size_t bytes = producer.outputs[origin.port];
        Node node = node_of(graph_.parts[origin.node].name +
                                (producer.outputs.size() > 1 ? "." + std::to_string(origin.port) : "") +
                                (to == none ? " to the host" : " to device " + std::to_string(to)),
                            {{bytes}, {bytes}});
        node.builtin = Builtin::transfer;
        const auto [way, is_new_way] = cores_of_ways_.try_emplace({from, to}, cores_);
        if (is_new_way) cores_++;
        plan_.steps.push_back({.first_node = node_count(),
                               .end_node = node_count() + 1,
                               .from_device = from,
                               .seconds = times_.of_device[std::max(from, to)].seconds_for(bytes)});
        add_node(std::move(node), none, {.core = way->second, .gpu = to});
        flow_.links.push_back({port, known->second});
        return known->second;
    }

    // A block waits on a link for as many periods as its reader lags behind its writer.
    void size_rings() {
        std::ranges::stable_sort(flow_.links, {}, [&](const Link& link) { return step_of(link.to); });
        for (const Link& link : flow_.links) {
            long& lag = plan_.steps[step_of(link.to)].lag;
            const Step& writer = plan_.steps[step_of(link.from)];
            if (step_of(link.from) != step_of(link.to) && !link.constant)
                lag = std::max(lag, writer.lag + writer.copies);
        }
        for (Link& link : flow_.links)
            link.capacity =
                std::max(plan_.steps[step_of(link.to)].lag - plan_.steps[step_of(link.from)].lag, 1L) +
                link.delay;
    }

    const Graph& graph_;
    const Wiring& wiring_;
    const Times& times_;
    const Mapping& mapping_;
    Blueprint plan_;
    Dataflow& flow_ = plan_.program.flow;
    std::vector<int> node_of_part_;
    std::vector<PortRef> sources_;  ///< For each of the wiring's links.
    std::map<std::pair<PortRef, int>, PortRef> transfers_;
    std::map<std::pair<int, int>, int> cores_of_ways_;
    int cores_ = 0;
};

}  // namespace

Blueprint draw_blueprint(const Graph& graph, const Wiring& wiring, const Times& times, const Mapping& mapping,
                         const std::vector<StagePlan>& stages) {
    Draughtsman draughtsman(graph, wiring, times, mapping);
    for (const StagePlan& stage : stages) draughtsman.add_stage(stage);
    return std::move(draughtsman).finish();
}

}  // namespace udop::pipeline
