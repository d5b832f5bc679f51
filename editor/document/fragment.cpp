#include "editor/document/fragment.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "editor/document/json_access.hpp"
#include "editor/document/paths.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

/// Every word that could be a parameter's name. One too many does no harm.
void gather_words(const Json& value, std::set<std::string>& words) {
    static const std::set<std::string_view> never_computed{"udop",    "from",   "to",         "carry",
                                                           "comment", "layout", "description"};
    for (const Json::Member& member : members(value)) {
        if (member.key == "params" || member.key == "nodes")
            for (const Json::Member& named : members(member.value)) gather_words(named.value, words);
        else if (!never_computed.contains(member.key))
            gather_words(member.value, words);
    }
    if (value.kind() == Json::Kind::array)
        for (const Json& element : value.array()) gather_words(element, words);
    std::string word;
    for (const unsigned char byte : text_of(value) + ' ') {
        if (std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80)
            word += static_cast<char>(byte);
        else
            words.insert(std::exchange(word, {}));
    }
}

Json::Object parameters_used(const Json& graph, const Json& fragment) {
    std::set<std::string> words;
    gather_words(fragment, words);
    Json::Object used;
    for (std::size_t known = 0; known < words.size();) {
        known = words.size();
        used.clear();
        for (const Json::Member& parameter : members(get(graph, "params")))
            if (words.contains(parameter.key)) used.push_back(parameter);
        for (const Json::Member& parameter : used) gather_words(parameter.value, words);
    }
    return used;
}

Json extract(const Json& graph, const Selection& selection, const Json& includes) {
    Json::Object nodes;
    for (const Json::Member& node : members(get(graph, "nodes")))
        if (selection.nodes.contains(node.key)) nodes.push_back(node);
    Json::Array edges;
    for (const auto& [ends, edge] : wires_of(graph))
        if (ends.is_edge() && selection.nodes.contains(ends.from.node) &&
            selection.nodes.contains(ends.to.node))
            edges.push_back(*edge);
    Json fragment = Json::Object{{"version", 1},
                                 {"include", is_null(includes) ? Json::Array() : includes},
                                 {"params", Json::Object()},
                                 {"nodes", std::move(nodes)},
                                 {"edges", std::move(edges)}};
    fragment.set("params", parameters_used(graph, fragment));
    Spots spots = spots_of(graph);
    std::erase_if(spots, [&](const auto& spot) { return !has(fragment.at("nodes"), spot.first); });
    place(fragment, spots);
    const std::vector<Note> notes = notes_of(graph);
    for (const int index : selection.notes) add_note(fragment, notes.at(index));
    return fragment;
}

Json::Array includes_defining(const Selection& selection, const Scope& scope, const Survey& survey) {
    std::set<fs::path> files;
    for (const std::string& name : selection.nodes) {
        const auto node = survey.nodes.find(scope.prefix + name);
        if (node == survey.nodes.end() || !node->second.component) continue;
        const Component& component = *node->second.component;
        if (component.udop.place.file) files.insert(component.udop.place.file->path);
        for (const Kernel& kernel : component.kernels) files.insert(kernel.file);
    }
    Json::Array includes;
    for (const Include& include : survey.includes) {
        const fs::path path = file_identity(include.path);
        if (std::ranges::any_of(files, [&](const auto& file) { return lies_in(file_identity(file), path); }))
            includes.emplace_back(path.string());
    }
    return includes;
}

Spot top_left_of(const Json& fragment) {
    std::vector<Spot> spots;
    for (const auto& [name, spot] : spots_of(fragment)) spots.push_back(spot);
    for (const Note& note : notes_of(fragment)) spots.push_back(note.spot);
    if (spots.empty()) return {};
    return {std::ranges::min(spots, {}, &Spot::x).x, std::ranges::min(spots, {}, &Spot::y).y};
}

/// Gives a new subgraph its ports, and leads the outer graph's wires to them.
class Folder {
public:
    Folder(Json& graph, Json& inner, const Selection& selection, std::string name)
        : graph_(graph), inner_(inner), selection_(selection), name_(std::move(name)) {}

    void run(const Diagram& diagram) {
        std::vector<std::pair<Connection, Json>> crossing;
        for (const auto& [ends, value] : wires_of(graph_)) {
            if (is_inside(ends.from) && is_inside(ends.to)) used_inside_.insert(ends.from);
            if (is_inside(ends.from) != is_inside(ends.to)) crossing.emplace_back(ends, *value);
        }
        remove_selection(graph_, selection_);
        for (const auto& [ends, edge] : crossing) {
            const Connection outer = is_inside(ends.to) ? Connection{ends.from, input_for(ends, edge)}
                                                        : Connection{output_for(ends.from), ends.to};
            add_wire(graph_, outer);
            for (const Json::Member& member : members(edge))
                if (member.key != "from" && member.key != "to")
                    set_edge_key(graph_, outer, member.key, member.value);
        }
        for (const Block& block : diagram.blocks)
            if (selection_.nodes.contains(block.name)) expose_loose_ports(block);
    }

private:
    [[nodiscard]] bool is_inside(const End& end) const { return selection_.nodes.contains(end.node); }

    /// Wires from one output share a port, if they are alike.
    End input_for(const Connection& ends, const Json& edge) {
        std::string& port =
            inputs_[{ends.from, shown(get(edge, "delay")) + ' ' + shown(get(edge, "initial")) + ' ' +
                                    shown(get(edge, "constant"))}];
        port = add_wire(inner_, {{std::string(inlet), port}, ends.to}).from.port;
        return {name_, port};
    }

    End output_for(const End& source) {
        std::string& port = outputs_[source];
        port = add_wire(inner_, {source, {std::string(outlet), port}}).to.port;
        return {name_, port};
    }

    void expose_loose_ports(const Block& block) {
        for (const Pin& pin : block.inputs)
            if (!pin.wired) add_wire(inner_, {{std::string(inlet), ""}, {block.name, pin.name}});
        for (const Pin& pin : block.outputs)
            if (!used_inside_.contains({block.name, pin.name})) output_for({block.name, pin.name});
    }

    Json& graph_;
    Json& inner_;
    const Selection& selection_;
    std::string name_;
    std::set<End> used_inside_;
    std::map<std::pair<End, std::string>, std::string> inputs_;
    std::map<End, std::string> outputs_;
};

}  // namespace

Json copy_fragment(const Json& graph, const Selection& selection, const Scope& scope, const Survey& survey) {
    Json fragment = extract(graph, selection, includes_defining(selection, scope, survey));
    rebase_paths(fragment, scope.file.parent_path(), "/", survey.library);
    return fragment;
}

Selection paste_fragment(Json& graph, Json fragment, const Spot& spot, const Scope& scope,
                         const Survey& survey) {
    if (get(fragment, "nodes").kind() != Json::Kind::object) throw Error("the clipboard holds no nodes");
    relativise_paths(fragment, scope.file.parent_path(), survey.library);
    const Spot corner = top_left_of(fragment);
    const auto shifted = [&](const Spot& old) {
        return Spot{old.x - corner.x + spot.x, old.y - corner.y + spot.y};
    };

    Selection pasted;
    Spots spots = spots_of(fragment);
    std::map<std::string, std::string> names;
    bool lacks_udops = false;
    for (const Json::Member& node : members(get(fragment, "nodes"))) {
        const Spot old =
            spots.contains(node.key) ? spots[node.key] : Spot{corner.x + 280.0 * std::ssize(names), corner.y};
        pasted.nodes.insert(names[node.key] = add_node(graph, node.key, node.value, shifted(old)));
        lacks_udops = lacks_udops ||
                      (has(node.value, "udop") && !survey.library.contains(text_of(get(node.value, "udop"))));
    }
    change_ends(fragment, [&](End& end, bool /*is_input*/) { end.node = names[end.node]; });
    for (const auto& [ends, edge] : wires_of(fragment))
        if (ends.is_edge()) list_in(graph, "edges").push_back(*edge);
    for (const Note& note : notes_of(fragment))
        pasted.notes.insert(add_note(graph, {note.text, shifted(note.spot)}));
    for (const Json::Member& parameter : members(get(fragment, "params")))
        if (!has(get(graph, "params"), parameter.key))
            object_in(graph, "params").set(parameter.key, parameter.value);
    if (lacks_udops)
        for (const Json& include : elements(get(fragment, "include"))) add_include(graph, text_of(include));
    return pasted;
}

Json fold(Json& graph, const Selection& selection, const std::string& name, const std::string& file,
          const Diagram& diagram, const Scope& scope, const Survey& survey) {
    Selection folded{.notes = selection.notes};
    for (const std::string& node : selection.nodes)
        if (has(get(graph, "nodes"), node)) folded.nodes.insert(node);
    if (folded.nodes.empty()) throw Error("select the nodes to fold first");
    if (!folded.nodes.contains(name)) check_name(name, get(graph, "nodes"), "node");

    Json inner = extract(graph, folded, get(graph, "include"));
    Json entry = Json::Object{{"graph", file}};
    for (const Json::Member& parameter : members(inner.at("params"))) {
        const auto value = survey.values.find(scope.prefix + parameter.key);
        const bool is_number =
            value != survey.values.end() && !std::holds_alternative<std::string>(value->second);
        object_in(entry, "params").set(parameter.key, is_number ? parameter.key : "${" + parameter.key + "}");
    }
    Folder(graph, inner, folded, name).run(diagram);
    add_node(graph, name, std::move(entry), top_left_of(inner));
    const Json layout = get(inner, "layout");
    erase(inner, "layout");
    assign(inner, KeyPath{"layout"}, layout);  // After the ports, which matter more to a reader.
    return inner;
}

}  // namespace udop::editor
