#pragma once

#include <set>
#include <string>

#include "editor/document/layout.hpp"
#include "editor/document/wiring.hpp"

// Edits to the nodes of a graph file. Those that take a name from the user throw Error for a bad one.
namespace udop::editor {

/// What is selected on a canvas.
struct Selection {
    std::set<std::string> nodes;
    std::set<Connection> wires;
    std::set<int> notes;

    [[nodiscard]] std::size_t size() const { return nodes.size() + wires.size() + notes.size(); }
    bool operator==(const Selection&) const = default;
};

/// "read_npy" for ReadNpy.
std::string node_name_for(std::string_view udop);
/// Throws Error unless `name` may be a new member of `siblings`, which are `what`: "node", "parameter".
void check_name(const std::string& name, const Json& siblings, std::string_view what);

/// Gives the name that it got: `wish`, with a number if that is taken.
std::string add_node(Json& graph, const std::string& wish, Json entry, const Spot& spot);
void rename_node(Json& graph, const std::string& from, const std::string& to);
/// Nodes take their wires with them.
void remove_selection(Json& graph, const Selection& selection);

/// Renames a port of a subgraph in its file, and at one node that uses it.
void rename_port(Json& subgraph, bool is_input, const std::string& from, const std::string& to);
void follow_renamed_port(Json& graph, bool is_input, const End& from, const std::string& to);

/// The output that a node's loop carries to this input, or nothing.
std::string carried_to(const Json& node, const std::string& input);
/// An empty `output` stops carrying.
void carry(Json& graph, const std::string& node, const std::string& output, const std::string& input);
/// Gives a node a loop, unless it has one.
void make_loop(Json& graph, const std::string& node);

void add_include(Json& graph, const std::string& path);
void remove_include(Json& graph, const std::string& path);

}  // namespace udop::editor
