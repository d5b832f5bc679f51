#include "editor/document/layout.hpp"

#include <cmath>
#include <optional>

#include "editor/document/json_access.hpp"

namespace udop::editor {
namespace {

/// Beyond it, a view's whole-numbered coordinates would overflow.
constexpr double farthest = 1e7;

std::optional<Spot> spot_of(const Json& value) {
    const auto is_coordinate = [](const Json& number) {
        return (number.kind() == Json::Kind::integer || number.kind() == Json::Kind::real) &&
               std::abs(number.real()) <= farthest;
    };
    const std::span<const Json> pair = elements(value);
    const Json& x = pair.size() == 2 ? pair[0] : get(value, "x");
    const Json& y = pair.size() == 2 ? pair[1] : get(value, "y");
    if (!is_coordinate(x) || !is_coordinate(y)) return std::nullopt;
    return Spot{x.real(), y.real()};
}

Json to_json(const Spot& spot) { return Json::Array{std::lround(spot.x), std::lround(spot.y)}; }

}  // namespace

Json& layout_in(Json& graph) {
    if (Json* layout = find_member(graph, "layout");
        layout != nullptr && layout->kind() != Json::Kind::object)
        *layout = Json::Object{{"other", *layout}};
    return object_in(graph, "layout");
}

Spots spots_of(const Json& graph) {
    Spots spots;
    for (const Json::Member& member : members(get(get(graph, "layout"), "nodes")))
        if (const std::optional<Spot> spot = spot_of(member.value)) spots[member.key] = *spot;
    return spots;
}

void place(Json& graph, const Spots& spots) {
    if (spots.empty()) return;
    Json& nodes = object_in(layout_in(graph), "nodes");
    for (const auto& [name, spot] : spots) nodes.set(name, to_json(spot));
}

std::vector<Note> notes_of(const Json& graph) {
    std::vector<Note> notes;
    for (const Json& note : elements(get(get(graph, "layout"), "notes")))
        notes.push_back(
            {text_of(is_text(note) ? note : get(note, "text")), spot_of(get(note, "at")).value_or(Spot())});
    return notes;
}

int add_note(Json& graph, const Note& note) {
    Json::Array& notes = list_in(layout_in(graph), "notes");
    notes.emplace_back(Json::Object{{"at", to_json(note.spot)}, {"text", note.text}});
    return static_cast<int>(notes.size()) - 1;
}

void set_note(Json& graph, int index, const Note& note) {
    Json& entry = list_in(layout_in(graph), "notes").at(index);
    if (entry.kind() != Json::Kind::object) entry = Json::Object();
    entry.set("at", to_json(note.spot));
    entry.set("text", note.text);
}

void remove_note(Json& graph, int index) {
    Json::Array& notes = list_in(layout_in(graph), "notes");
    notes.erase(notes.begin() + index);
    if (notes.empty()) erase(layout_in(graph), "notes");
}

}  // namespace udop::editor
