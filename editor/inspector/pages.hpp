#pragma once

#include "editor/canvas/commands.hpp"
#include "editor/inspector/form.hpp"

// Each fills a form for one kind of selection.
namespace udop::editor {

void fill_node_page(Form& form, Commands& commands, const std::string& node);
void fill_graph_page(Form& form);
void fill_wire_page(Form& form, const Connection& ends);
void fill_note_page(Form& form, int index);
/// For a subgraph's inlet or outlet.
void fill_ports_page(Form& form, bool is_input);

/// Shows the members of an object that `known` lacks, so that they can be removed.
void add_unknown_keys(Form& form, const KeyPath& path, const std::vector<std::string>& known);
void add_findings(Form& form, const std::function<const Findings*()>& findings);

}  // namespace udop::editor
