#pragma once

#include <filesystem>
#include <string>

#include "editor/document/diagram.hpp"
#include "editor/document/nodes.hpp"

// A fragment is a part of a graph, written as a graph of its own: for the clipboard, or a new subgraph.
namespace udop::editor {

/// The selected nodes and notes, the edges between them, the parameters that they use and the includes that
/// define them. Its paths are absolute.
Json copy_fragment(const Json& graph, const Selection& selection, const Scope& scope, const Survey& survey);

/// Puts the fragment's top left corner at `spot`, and gives what it added. Names that are taken get a number.
/// A parameter that the graph has already keeps its value. Throws Error if the value is no graph.
Selection paste_fragment(Json& graph, Json fragment, const Spot& spot, const Scope& scope,
                         const Survey& survey);

/// Replaces the selection by the node `name`, which uses `file` in the same folder, and gives that file's
/// contents. The application computes what it did before.
Json fold(Json& graph, const Selection& selection, const std::string& name, const std::string& file,
          const Diagram& diagram, const Scope& scope, const Survey& survey);

}  // namespace udop::editor
