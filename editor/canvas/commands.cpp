#include "editor/canvas/commands.hpp"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

#include "editor/canvas/geometry.hpp"
#include "editor/document/fragment.hpp"
#include "editor/document/json_access.hpp"
#include "editor/document/matching.hpp"
#include "editor/document/paths.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

Json entry_for(const Udop& udop) { return Json::Object{{"udop", udop.name}}; }

void splice_node(Json& graph, const Connection& wire, const std::string& node, const Passage& passage) {
    splice(graph, wire, {node, passage.input}, {node, passage.output});
}

/// Moves all that lies right of a spliced node's middle, if the node would be cramped.
void make_way(Json& graph, const GraphScene& scene, const Connection& wire, const std::string& node,
              QRectF body) {
    constexpr double gap = 130;
    const QRectF producer = scene.block(wire.from.node)->outline();
    const QRectF consumer = scene.block(wire.to.node)->outline();
    if (consumer.left() < producer.right()) return;
    body.moveLeft(std::max(body.left(), producer.right() + gap));
    Spots spots{{node, to_spot(snapped(body.topLeft()))}};
    const QPointF shift = snapped({body.right() + gap - consumer.left(), 0});
    for (const auto& [name, item] : scene.blocks())
        if (shift.x() > 0 && name != node && item->outline().left() >= consumer.left())
            spots[name] = to_spot(item->pos() + shift);
    place(graph, spots);
}

}  // namespace

void Commands::add(const std::string& wish, const Json& entry, const QPointF& spot,
                   const NodeWiring& wire_up) {
    std::string name;
    const bool is_done = session_.edit("Add " + wish, [&](Json& graph) {
        name = add_node(graph, wish, entry, to_spot(spot));
        if (wire_up) wire_up(graph, name);
    });
    if (is_done) scene_.select({.nodes = {name}});
}

void Commands::add_udop(const Udop& udop, const QPointF& spot) {
    add(node_name_for(udop.name), entry_for(udop), snapped(spot));
}

void Commands::add_udop_at_pin(const Udop& udop, const QPointF& spot, const PinRef& pin) {
    const Block* owner = session_.diagram().block(pin.end.node);
    const Pin* anchor = owner != nullptr ? owner->pin(pin.is_input, pin.end.port) : nullptr;
    Block fresh = block_for(udop);
    fresh.name = node_name_for(udop.name);
    const Pin* port = anchor != nullptr ? best_pin(fresh, !pin.is_input, *anchor) : nullptr;
    if (port == nullptr) return add_udop(udop, spot);
    const QPointF offset(pin.is_input ? body_of(fresh, false).width() : 0,
                         pin_y(fresh, port - (pin.is_input ? fresh.outputs : fresh.inputs).data()));
    add(fresh.name, entry_for(udop), snapped(spot - offset), [&](Json& graph, const std::string& node) {
        const End end{node, port->name};
        add_wire(graph, pin.is_input ? Connection{end, pin.end} : Connection{pin.end, end});
    });
}

void Commands::add_udop_on_wire(const Udop& udop, const QPointF& spot, const Connection& wire) {
    Block fresh = block_for(udop);
    const std::optional<Passage> passage = find_passage(session_.diagram(), wire, fresh);
    if (!passage) return add_udop(udop, spot);
    fresh.name = node_name_for(udop.name);
    const QRectF body = body_of(fresh, false);
    const QPointF corner = snapped(spot - QPointF(body.width() / 2, pin_y(fresh, 0)));
    add(fresh.name, entry_for(udop), corner, [&](Json& graph, const std::string& node) {
        splice_node(graph, wire, node, *passage);
        make_way(graph, scene_, wire, node, body.translated(corner));
    });
}

void Commands::add_file(const Path& file, const QPointF& spot) {
    const std::string path = path_text(file, session_.folder());
    if (file.extension() == ".json")
        return add(node_name_for(file.stem().string()), Json::Object{{"graph", path}}, snapped(spot));
    if (file.extension() != ".npy") return include(file);
    add("read", Json::Object{{"udop", "ReadNpy"}, {"params", Json::Object{{"path", path}}}}, snapped(spot));
}

void Commands::add_note(const QPointF& spot) {
    int index = 0;
    if (session_.edit("Add a note", [&](Json& graph) {
            index = editor::add_note(graph, {"", to_spot(snapped(spot))});
        }))
        scene_.select({.notes = {index}});
}

void Commands::include(const Path& path) {
    for (const Include& known : session_.survey().includes)
        if (lies_in(file_identity(path), file_identity(known.path))) return session_.refresh();
    session_.edit_values("Add kernels",
                         [&](Json& graph) { add_include(graph, path_text(path, session_.folder())); });
}

void Commands::store_positions(Json& graph, const Selection& selection, const QPointF& shift) const {
    Spots spots;
    for (const std::string& name : selection.nodes) spots[name] = to_spot(scene_.block(name)->pos() + shift);
    place(graph, spots);
    for (const int index : selection.notes)
        set_note(graph, index,
                 {session_.diagram().notes.at(index).text, to_spot(scene_.notes().at(index)->pos() + shift)});
}

void Commands::finish_move(const std::optional<Connection>& wire) {
    const Selection moved = scene_.selection();
    if (moved.nodes.empty() && moved.notes.empty()) return;
    const Diagram& diagram = session_.diagram();
    const bool has_node = !moved.nodes.empty();
    const std::string node = has_node ? *moved.nodes.begin() : "";
    const QPointF now = has_node ? scene_.block(node)->pos() : scene_.notes().at(*moved.notes.begin())->pos();
    if (now == to_point(has_node ? diagram.spots.at(node) : diagram.notes.at(*moved.notes.begin()).spot))
        return;

    const auto passage = wire && has_node ? find_passage(diagram, *wire, *diagram.block(node)) : std::nullopt;
    const bool is_done = session_.edit(passage ? "Splice in " + node : "Move", [&](Json& graph) {
        store_positions(graph, moved, snapped(now) - now);
        if (!passage) return;
        splice_node(graph, *wire, node, *passage);
        make_way(graph, scene_, *wire, node, scene_.block(node)->outline());
    });
    if (!is_done) session_.refresh();
}

void Commands::nudge(const QPointF& step) {
    const Selection moved = scene_.selection();
    if (moved.size() > moved.wires.size())
        session_.edit("Move", [&](Json& graph) { store_positions(graph, moved, step); });
}

void Commands::tidy() {
    Diagram bare = session_.diagram();
    bare.spots.clear();
    session_.edit("Tidy", [&](Json& graph) {
        place(graph, arrange_unplaced(bare));
        // Notes go in a row on top, where no node comes.
        double left = 0;
        for (int index = 0; index < std::ssize(bare.notes); index++) {
            const QRectF rect = note_rect(qt(bare.notes[index].text));
            set_note(graph, index, {bare.notes[index].text, {left, -rect.height() - 30}});
            left += rect.width() + 20;
        }
    });
}

void Commands::remove() {
    const Selection gone = scene_.selection();
    scene_.clearSelection();
    if (gone.size() > 0) session_.edit("Delete", [&](Json& graph) { remove_selection(graph, gone); });
}

Json Commands::selected_fragment() const {
    Json graph = session_.graph();
    store_positions(graph, scene_.selection(), {});
    return copy_fragment(graph, scene_.selection(), session_.scope(), session_.survey());
}

bool Commands::copy() const try {
    QGuiApplication::clipboard()->setText(qt(selected_fragment().dump()));
    return true;
} catch (const Error& error) {
    Q_EMIT session_.refused(error.what());
    return false;
}

void Commands::insert(const std::string& label, const std::function<Json()>& fragment, const QPointF& spot) {
    Selection added;
    const bool is_done = session_.edit(label, [&](Json& graph) {
        added =
            paste_fragment(graph, fragment(), to_spot(snapped(spot)), session_.scope(), session_.survey());
        for (const std::string& node : added.nodes) {
            const std::string name = text_of(get_at(graph, {"nodes", node, "graph"}));
            const Path file = file_identity(session_.folder() / name);
            if (name.find('$') == std::string::npos && !QFileInfo::exists(qt(file)) &&
                !session_.document().holds(file))
                throw Error(file.filename().string() +
                            " is not on disk; save the graph that it comes from first");
        }
    });
    if (is_done) scene_.select(added);
}

void Commands::paste(const QPointF& spot) {
    const auto fragment = []() -> Json {
        try {
            return Json::parse(QGuiApplication::clipboard()->text().toStdString());
        } catch (const Error&) {
            return {};
        }
    };
    insert("Paste", fragment, spot);
}

void Commands::duplicate() {
    insert(
        "Duplicate", [this] { return selected_fragment(); },
        scene_.bounds_of(scene_.selection()).bottomLeft() + QPointF(0, 50));
}

void Commands::rename(const std::string& from, const std::string& to) {
    if (from != to && session_.edit("Rename " + from, [&](Json& graph) { rename_node(graph, from, to); }))
        scene_.select({.nodes = {to}});
}

void Commands::join_same_named() {
    const std::set<std::string> nodes = scene_.selection().nodes;
    if (nodes.size() != 2) return;
    const BlockItem* left = scene_.block(*nodes.begin());
    const BlockItem* right = scene_.block(*nodes.rbegin());
    if (left->x() > right->x()) std::swap(left, right);
    std::vector<Connection> wires = same_named(left->block(), right->block());
    if (wires.empty()) wires = same_named(right->block(), left->block());
    session_.edit("Connect", [&](Json& graph) {
        if (wires.empty()) throw Error("these nodes have no free ports of one name that fit");
        for (const Connection& wire : wires) add_wire(graph, wire);
    });
}

bool Commands::fold(const std::string& name) {
    std::string stem = name;
    std::ranges::replace_if(
        stem, [](char byte) { return byte == '/' || byte == '$'; }, '_');
    Path file = session_.folder() / (stem + ".json");
    for (int number = 2; QFileInfo::exists(qt(file)) || session_.document().holds(file); number++)
        file.replace_filename(stem + std::to_string(number) + ".json");
    const bool is_done = session_.edit_files("Fold into " + name, [&](Document::Graphs& graphs) {
        Json inner = editor::fold(graphs.at(session_.scope().file), scene_.selection(), name, file.filename(),
                                  session_.diagram(), session_.scope(), session_.survey());
        const QRectF content = scene_.bounds_of(scene_.selection());
        const double top = content.center().y() - 50;
        place(inner, {{std::string(inlet), to_spot(snapped({content.left() - 250, top}))},
                      {std::string(outlet), to_spot(snapped({content.right() + 150, top}))}});
        graphs[file] = std::move(inner);
    });
    if (is_done) scene_.select({.nodes = {name}});
    return is_done;
}

void Commands::set_loop(const std::string& node, bool is_looping) {
    session_.edit_values(is_looping ? "Add a loop" : "Remove a loop", [&](Json& graph) {
        if (!is_looping) return assign(graph, KeyPath{"nodes", node, "loop"}, {});
        make_loop(graph, node);
        const auto known = session_.survey().nodes.find(session_.scope().prefix + node);
        const bool is_udop = known != session_.survey().nodes.end() && known->second.component;
        for (const auto& [output, input] : likely_carries(*session_.diagram().block(node),
                                                          is_udop ? &known->second.component->udop : nullptr))
            carry(graph, node, output, input);
    });
}

}  // namespace udop::editor
