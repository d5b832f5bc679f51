#include "editor/document/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "base/error.hpp"
#include "editor/document/json_access.hpp"

namespace udop::editor {
namespace {

constexpr int first_loop_count = 10;

Json* spots_in(Json& graph) {
    Json* layout = find_member(graph, "layout");
    return layout != nullptr ? find_member(*layout, "nodes") : nullptr;
}

Json& node_in(Json& graph, const std::string& name) {
    if (!has(get(graph, "nodes"), name)) throw Error(fmt::format("this graph has no node '{}'", name));
    return object_in(object_in(graph, "nodes"), name);
}

/// One input is written without brackets.
void set_carried(Json& loop, const std::string& output, Json::Array inputs) {
    Json value = inputs.empty() ? Json() : inputs.size() == 1 ? inputs.front() : Json(std::move(inputs));
    assign(loop, KeyPath{"carry", output}, std::move(value));
}

}  // namespace

std::string node_name_for(std::string_view udop) {
    const auto is_upper = [&](std::size_t i) {
        return std::isupper(static_cast<unsigned char>(udop[i])) != 0;
    };
    std::string name;
    for (std::size_t i = 0; i < udop.size(); i++) {
        if (i > 0 && is_upper(i) && !is_upper(i - 1) && udop[i - 1] != '_') name += '_';
        name += udop[i] == '.' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(udop[i])));
    }
    return name;
}

void check_name(const std::string& name, const Json& siblings, std::string_view what) {
    if (name.empty()) throw Error(fmt::format("a {} needs a name", what));
    if (name.find('.') != std::string::npos) throw Error(fmt::format("a {}'s name cannot hold a dot", what));
    if (has(siblings, name)) throw Error(fmt::format("there is a {} '{}' already", what, name));
}

std::string add_node(Json& graph, const std::string& wish, Json entry, const Spot& spot) {
    Json& nodes = object_in(graph, "nodes");
    std::string name = fresh_key(nodes, wish);
    nodes.set(name, std::move(entry));
    place(graph, {{name, spot}});
    return name;
}

void rename_node(Json& graph, const std::string& from, const std::string& to) {
    if (from == to) return;
    node_in(graph, from);
    check_name(to, get(graph, "nodes"), "node");
    rename_member(find_member(graph, "nodes"), from, to);
    if (Json* spots = spots_in(graph)) erase(*spots, to);
    rename_member(spots_in(graph), from, to);
    change_ends(graph, [&](End& end, bool /*is_input*/) {
        if (end.node == from) end.node = to;
    });
}

void remove_selection(Json& graph, const Selection& selection) {
    const auto is_gone = [&](const Connection& ends) {
        return selection.wires.contains(ends) || selection.nodes.contains(ends.from.node) ||
               selection.nodes.contains(ends.to.node);
    };
    for (const WrittenWire& wire : wires_of(graph))
        if (!wire.ends.is_edge() && is_gone(wire.ends)) remove_wire(graph, wire.ends);
    if (has(graph, "edges"))
        std::erase_if(list_in(graph, "edges"), [&](const Json& edge) {
            return is_gone(
                {end_of(get(edge, "from")).value_or(End()), end_of(get(edge, "to")).value_or(End())});
        });
    for (const std::string& name : selection.nodes) {
        erase(object_in(graph, "nodes"), name);
        if (Json* spots = spots_in(graph)) erase(*spots, name);
    }
    for (const int index : std::views::reverse(selection.notes)) remove_note(graph, index);
}

void rename_port(Json& subgraph, bool is_input, const std::string& from, const std::string& to) {
    Json& ports = object_in(subgraph, is_input ? "inputs" : "outputs");
    check_name(to, ports, "port");
    rename_member(&ports, from, to);
}

void follow_renamed_port(Json& graph, bool is_input, const End& from, const std::string& to) {
    change_ends(graph, [&](End& end, bool at_input) {
        if (end == from && at_input == is_input) end.port = to;
    });
    Json* loop = find_member(node_in(graph, from.node), "loop");
    Json* carries = loop != nullptr ? find_member(*loop, "carry") : nullptr;
    if (!is_input && carries != nullptr && !has(*carries, to)) rename_member(carries, from.port, to);
    if (is_input)
        for (Json::Member& carried : members(carries))
            std::ranges::replace(elements(&carried.value), Json(from.port), Json(to));
}

std::string carried_to(const Json& node, const std::string& input) {
    for (const Json::Member& carried : members(get(get(node, "loop"), "carry")))
        if (std::ranges::count(elements(carried.value), Json(input)) > 0) return carried.key;
    return {};
}

void carry(Json& graph, const std::string& node, const std::string& output, const std::string& input) {
    make_loop(graph, node);
    const std::string earlier = carried_to(node_in(graph, node), input);
    Json& loop = object_in(node_in(graph, node), "loop");
    if (!earlier.empty()) {
        Json::Array inputs = copy_of_list(get_at(loop, {"carry", earlier}));
        std::erase(inputs, Json(input));
        set_carried(loop, earlier, std::move(inputs));
    }
    if (output.empty()) return;
    Json::Array inputs = copy_of_list(get_at(loop, {"carry", output}));
    inputs.emplace_back(input);
    set_carried(loop, output, std::move(inputs));
}

void make_loop(Json& graph, const std::string& node) {
    Json& entry = node_in(graph, node);
    if (!has(entry, "loop")) entry.set("loop", Json::Object{{"count", first_loop_count}});
}

void add_include(Json& graph, const std::string& path) {
    Json::Array paths = copy_of_list(get(graph, "include"));
    if (std::ranges::count(paths, Json(path)) > 0) return;
    paths.emplace_back(path);
    graph.set("include", std::move(paths));
}

void remove_include(Json& graph, const std::string& path) {
    Json::Array paths = copy_of_list(get(graph, "include"));
    std::erase(paths, Json(path));
    graph.set("include", std::move(paths));
}

}  // namespace udop::editor
