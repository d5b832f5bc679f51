#include "model/graph/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/hints.hpp"
#include "model/graph/limits.hpp"

namespace udop {
namespace {

class Wiring : Evaluator {
public:
    Wiring(Draft& draft, const Instance& instance, std::vector<Face> members, const Evaluator& evaluator)
        : Evaluator(evaluator), draft_(draft), instance_(instance), members_(std::move(members)) {
        for (std::size_t i = 0; i < members_.size(); i++)
            by_name_[document_.nodes[i].name.text] = &members_[i];
    }

    Face run(int loop) {
        Face face;
        for (const InputEntry& entry : document_.inputs) face.inputs.add(expose(entry));
        for (const EdgeEntry& edge : document_.edges) connect(edge, loop);
        for (const auto& [name, source] : document_.outputs) {
            const Face::Port* port = output(source);
            face.outputs.add({name.text, port != nullptr ? port->ends : std::vector<PortRef>()});
        }
        for (const Face& member : members_) report_unfed(member);
        return face;
    }

private:
    Face* member(const PortName& endpoint) {
        if (const auto found = by_name_.find(endpoint.node); found != by_name_.end()) return found->second;
        if (endpoint.node.empty()) return nullptr;
        const auto names = [&] {
            std::vector<std::string> all;
            for (const NodeEntry& entry : document_.nodes) all.push_back(entry.name.text);
            return all;
        };
        diagnostics.error(endpoint.place, fmt::format("this graph has no node '{}'", endpoint.node),
                          endpoint.node.find('.') == std::string::npos
                              ? hint_among(diagnostics, endpoint.node, names, "its nodes are")
                              : R"(an edge reaches into a subgraph through its "inputs" and "outputs" only)");
        return nullptr;
    }

    const Face::Port* output(const PortName& endpoint) {
        Face* face = member(endpoint);
        return face != nullptr ? face->output({endpoint.port, endpoint.place}, diagnostics) : nullptr;
    }

    /// Takes the input's one edge. Gives null if there is no such input, or it has one.
    const Face::Port* feed(const PortName& endpoint) {
        Face* face = member(endpoint);
        has_stray_edge_ = has_stray_edge_ || face == nullptr;
        Face::Port* port =
            face != nullptr ? face->input({endpoint.port, endpoint.place}, diagnostics) : nullptr;
        if (port == nullptr) return nullptr;
        if (!port->fed_at) {
            port->fed_at = endpoint.place;
            return port;
        }
        diagnostics.add(
            {endpoint.place,
             fmt::format("{}.{} has two edges, but an input takes one", face->name, port->name),
             fmt::format("the other is at {}; a Merge node joins streams", to_string(*port->fed_at)),
             face->name, port->name});
        return nullptr;
    }

    Face::Port expose(const InputEntry& entry) {
        Face::Port exposed{entry.name.text};
        for (const PortName& target : entry.targets)
            if (const Face::Port* port = feed(target))
                exposed.ends.insert(exposed.ends.end(), port->ends.begin(), port->ends.end());
        return exposed;
    }

    Link attributes(const EdgeEntry& edge, int loop) {
        const std::string node = instance_.prefix + edge.to.node;
        const auto given = [&](std::string_view key, const Term& term) {
            return Given{fmt::format("'{}' of the edge to {}.{}", key, node, edge.to.port), node, term,
                         instance_.scope};
        };
        Link link{.loop = loop};
        if (edge.constant)
            link.constant = table.constant(given("constant", *edge.constant), boolean_type) == Value(true);
        if (edge.delay) link.delay = table.constant_integer(given("delay", *edge.delay), 0).value_or(1);
        if (const auto initial =
                edge.delay ? overrides.take(node, edge.to.port + ".initial", edge.initial, instance_.scope)
                           : std::nullopt)
            link.initial = table.add(*initial, {});
        if (link.delay > max_delay)
            diagnostics.add(
                given("delay", *edge.delay).fault(fmt::format("it may be {} at most", max_delay)));
        if (edge.initial && !edge.delay)
            diagnostics.add({edge.initial->place,
                             "'initial' fills a delay's tokens, but this edge has no delay",
                             R"(add "delay": 1)", node, edge.to.port});
        if (link.constant && link.delay > 0)
            diagnostics.add({edge.constant->place, "an edge cannot be both constant and delayed",
                             "it would only ever deliver its initial token", node, edge.to.port});
        return link;
    }

    void connect(const EdgeEntry& edge, int loop) {
        const Face::Port* from = output(edge.from);
        const Face::Port* to = feed(edge.to);
        const Link link = attributes(edge, loop);
        if (from != nullptr && to != nullptr)
            add_links(draft_, *from, *to, link,
                      {edge.from.place, edge.to.place, edge.initial ? edge.initial->place : edge.to.place});
    }

    void report_unfed(const Face& face) {
        if (face.has_misnamed || has_stray_edge_) return;
        for (const Face::Port& port : face.inputs.all())
            if (!port.fed_at)
                diagnostics.add({face.place, fmt::format("{}.{} has no edge", face.name, port.name),
                                 "each input takes exactly one", face.name, port.name});
    }

    Draft& draft_;
    const Instance& instance_;
    const GraphDocument& document_ = *instance_.document;
    std::vector<Face> members_;
    std::map<std::string, Face*> by_name_;
    bool has_stray_edge_ = false;  ///< One ends nowhere, and was probably meant for an input that is unfed.
};

}  // namespace

Face wire(Draft& draft, const Instance& instance, std::vector<Face> members, int loop,
          const Evaluator& evaluator) {
    return Wiring(draft, instance, std::move(members), evaluator).run(loop);
}

void add_links(Draft& draft, const Face::Port& output, const Face::Port& input, Link link,
               const LinkOrigin& origin) {
    for (const PortRef from : output.ends)
        for (const PortRef to : input.ends) {
            link.from = from;
            link.to = to;
            draft.flow.links.push_back(link);
            draft.links.push_back(origin);
        }
}

}  // namespace udop
