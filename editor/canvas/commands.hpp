#pragma once

#include <QPointF>

#include "editor/canvas/graph_scene.hpp"

namespace udop::editor {

/// What a user can do to the graph on view, whether by menu, key or gesture. Each command is one step to undo,
/// and selects what it made.
class Commands {
public:
    using Path = std::filesystem::path;

    Commands(Session& session, GraphScene& scene) : session_(session), scene_(scene) {}

    void add_udop(const Udop& udop, const QPointF& spot);
    /// Wires the new node to `pin`, with its own port at `spot`.
    void add_udop_at_pin(const Udop& udop, const QPointF& spot, const PinRef& pin);
    void add_udop_on_wire(const Udop& udop, const QPointF& spot, const Connection& wire);
    /// A graph becomes a subgraph, a NumPy file a ReadNpy node, and anything else is included.
    void add_file(const Path& file, const QPointF& spot);
    void add_note(const QPointF& spot);
    void include(const Path& path);

    /// Stores where the items have been dragged, and splices a lone node into `wire`.
    void finish_move(const std::optional<Connection>& wire);
    void nudge(const QPointF& step);
    void tidy();

    void remove();
    bool copy() const;
    void paste(const QPointF& spot);
    void duplicate();

    void rename(const std::string& from, const std::string& to);
    /// From the left of two selected nodes to the right, or else the other way.
    void join_same_named();
    /// Into the node `name`, and a new file of about that name.
    bool fold(const std::string& name);
    void set_loop(const std::string& node, bool is_looping);

private:
    using NodeWiring = std::function<void(Json& graph, const std::string& node)>;

    void add(const std::string& wish, const Json& entry, const QPointF& spot, const NodeWiring& wire_up = {});
    void store_positions(Json& graph, const Selection& selection, const QPointF& shift) const;
    [[nodiscard]] Json selected_fragment() const;
    void insert(const std::string& label, const std::function<Json()>& fragment, const QPointF& spot);

    Session& session_;
    GraphScene& scene_;
};

}  // namespace udop::editor
