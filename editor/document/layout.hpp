#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "editor/document/auto_layout.hpp"

// What the editor keeps under a graph's `layout`:
// {"nodes": {"read": [0, 40]}, "notes": [{"at": [0, -80], "text": "…"}], "cluster": "cluster.json"}
namespace udop::editor {

using Spots = std::map<std::string, Spot>;

struct Note {
    std::string text;
    Spot spot;

    bool operator==(const Note&) const = default;
};

/// Makes it if it is absent. Another tool's value that is no object moves into it, as `other`.
Json& layout_in(Json& graph);

Spots spots_of(const Json& graph);
/// Positions are whole numbers.
void place(Json& graph, const Spots& spots);

std::vector<Note> notes_of(const Json& graph);
/// Gives its index.
int add_note(Json& graph, const Note& note);
void set_note(Json& graph, int index, const Note& note);
void remove_note(Json& graph, int index);

}  // namespace udop::editor
