#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

// Edits to the wires of a graph file. A wire is an edge, or an entry of a subgraph's `inputs` or `outputs`.
namespace udop::editor {

/// A subgraph's own ports are drawn as two nodes. A real node's name holds no dot.
inline constexpr std::string_view inlet = ".inputs";
inline constexpr std::string_view outlet = ".outputs";

struct End {
    std::string node;
    /// On the inlet or the outlet, empty stands for a port yet to be made.
    std::string port;

    [[nodiscard]] std::string text() const { return node + '.' + port; }
    auto operator<=>(const End&) const = default;
};

/// Nothing unless the value is "node.port".
std::optional<End> end_of(const Json& value);

struct Connection {
    End from;
    End to;

    [[nodiscard]] bool is_edge() const { return from.node != inlet && to.node != outlet; }
    auto operator<=>(const Connection&) const = default;
};

struct WrittenWire {
    Connection ends;
    const Json* value;  ///< The edge, or the string that names the inner port.
};

/// Leaves out what is malformed.
std::vector<WrittenWire> wires_of(const Json& graph);

/// Null if there is none.
const Json& edge_of(const Json& graph, const Connection& ends);
/// Sets `delay` or the like. Null removes the key.
void set_edge_key(Json& graph, const Connection& ends, const std::string& key, Json value);

/// Replaces whatever fed the input. Gives the wire with the name of any port that it made.
Connection add_wire(Json& graph, Connection ends);
void remove_wire(Json& graph, const Connection& ends);
/// Leads a wire through a node. Its delay stays on the part after the node.
void splice(Json& graph, const Connection& wire, const End& input, const End& output);

/// Whether the wire would close a cycle that has no delay.
bool closes_cycle(const Json& graph, const Connection& ends);

/// Calls `change` on each port that an edge, `inputs` or `outputs` names. `is_input` tells which side it is on.
void change_ends(Json& graph, const std::function<void(End&, bool is_input)>& change);

}  // namespace udop::editor
