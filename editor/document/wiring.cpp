#include "editor/document/wiring.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "editor/document/json_access.hpp"

namespace udop::editor {
namespace {

bool joins(const Json& edge, const Connection& ends) {
    return end_of(get(edge, "to")) == ends.to && end_of(get(edge, "from")) == ends.from;
}

Json* find_edge(Json& graph, const Connection& ends) {
    const std::span<Json> edges = elements(find_member(graph, "edges"));
    const auto found = std::ranges::find_if(edges, [&](const Json& edge) { return joins(edge, ends); });
    return found == edges.end() ? nullptr : &*found;
}

void set_targets(Json& graph, const std::string& input, Json::Array targets) {
    assign(graph, KeyPath{"inputs", input}, targets.empty() ? Json() : Json(std::move(targets)));
}

Json::Array targets_of(const Json& graph, const std::string& input) {
    return copy_of_list(get(get(graph, "inputs"), input));
}

}  // namespace

std::optional<End> end_of(const Json& value) {
    if (!is_text(value)) return std::nullopt;
    const std::string& text = value.string();
    const std::size_t dot = text.rfind('.');
    if (dot == std::string::npos || text.front() == '.' || text.back() == '.') return std::nullopt;
    return End{text.substr(0, dot), text.substr(dot + 1)};
}

std::vector<WrittenWire> wires_of(const Json& graph) {
    std::vector<WrittenWire> wires;
    const auto add = [&](const std::optional<End>& from, const std::optional<End>& to, const Json& value) {
        if (from && to) wires.push_back({{*from, *to}, &value});
    };
    for (const Json::Member& input : members(get(graph, "inputs")))
        for (const Json& target : elements(input.value))
            add(End{std::string(inlet), input.key}, end_of(target), target);
    for (const Json& edge : elements(get(graph, "edges")))
        add(end_of(get(edge, "from")), end_of(get(edge, "to")), edge);
    for (const Json::Member& output : members(get(graph, "outputs")))
        add(end_of(output.value), End{std::string(outlet), output.key}, output.value);
    return wires;
}

const Json& edge_of(const Json& graph, const Connection& ends) {
    static const Json null;
    const std::span<const Json> edges = elements(get(graph, "edges"));
    const auto found = std::ranges::find_if(edges, [&](const Json& edge) { return joins(edge, ends); });
    return found == edges.end() ? null : *found;
}

void set_edge_key(Json& graph, const Connection& ends, const std::string& key, Json value) {
    if (Json* edge = find_edge(graph, ends)) assign(*edge, KeyPath{key}, std::move(value));
}

Connection add_wire(Json& graph, Connection ends) {
    if (ends.from.node == inlet && ends.to.node == outlet)
        throw Error("an input of a subgraph must pass through a node");
    if (ends.to.node == outlet) {
        if (ends.to.port.empty()) ends.to.port = fresh_key(get(graph, "outputs"), ends.from.port);
        object_in(graph, "outputs").set(ends.to.port, ends.from.text());
        return ends;
    }
    if (ends.from.port.empty()) ends.from.port = fresh_key(get(graph, "inputs"), ends.to.port);
    bool is_there = false;
    for (const WrittenWire& wire : wires_of(graph)) {
        if (wire.ends == ends)
            is_there = true;
        else if (wire.ends.to == ends.to)
            remove_wire(graph, wire.ends);
    }
    if (is_there) return ends;
    if (ends.from.node == inlet) {
        Json::Array targets = targets_of(graph, ends.from.port);
        targets.emplace_back(ends.to.text());
        set_targets(graph, ends.from.port, std::move(targets));
    } else {
        list_in(graph, "edges")
            .emplace_back(Json::Object{{"from", ends.from.text()}, {"to", ends.to.text()}});
    }
    return ends;
}

void remove_wire(Json& graph, const Connection& ends) {
    if (ends.to.node == outlet) return assign(graph, KeyPath{"outputs", ends.to.port}, {});
    if (ends.from.node == inlet) {
        Json::Array targets = targets_of(graph, ends.from.port);
        std::erase(targets, Json(ends.to.text()));
        return set_targets(graph, ends.from.port, std::move(targets));
    }
    std::erase_if(list_in(graph, "edges"), [&](const Json& edge) { return joins(edge, ends); });
}

void splice(Json& graph, const Connection& wire, const End& input, const End& output) {
    add_wire(graph, {wire.from, input});
    if (Json* edge = find_edge(graph, wire))
        edge->set("from", output.text());
    else
        add_wire(graph, {output, wire.to});
}

bool closes_cycle(const Json& graph, const Connection& ends) {
    std::map<std::string, std::vector<std::string>> consumers;
    for (const auto& [other, edge] : wires_of(graph)) {
        const Json& delay = get(*edge, "delay");
        if (other.to != ends.to && (is_null(delay) || delay == Json(0)))
            consumers[other.from.node].push_back(other.to.node);
    }
    std::set<std::string> reached{ends.to.node};
    for (std::vector<std::string> pending{ends.to.node}; !pending.empty();) {
        const std::vector<std::string>& next = consumers[pending.back()];
        pending.pop_back();
        for (const std::string& node : next)
            if (reached.insert(node).second) pending.push_back(node);
    }
    return reached.contains(ends.from.node);
}

void change_ends(Json& graph, const std::function<void(End&, bool is_input)>& change) {
    const auto visit = [&](Json* ports, bool is_input) {
        for (Json& port : elements(ports)) {
            std::optional<End> end = end_of(port);
            if (!end) continue;
            change(*end, is_input);
            port = end->text();
        }
    };
    for (Json& edge : elements(find_member(graph, "edges"))) {
        visit(find_member(edge, "from"), false);
        visit(find_member(edge, "to"), true);
    }
    for (Json::Member& input : members(find_member(graph, "inputs"))) visit(&input.value, true);
    for (Json::Member& output : members(find_member(graph, "outputs"))) visit(&output.value, false);
}

}  // namespace udop::editor
