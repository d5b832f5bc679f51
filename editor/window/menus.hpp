#pragma once

#include "editor/window/main_window.hpp"

// The menus after File. Each makes its actions, which the tool bar and the context menu find by name.
namespace udop::editor {

void add_edit_menu(MainWindow& window);
void add_graph_menu(MainWindow& window);
void add_kernels_menu(MainWindow& window);
void add_run_menu(MainWindow& window);
void add_view_menu(MainWindow& window);
void add_help_menu(MainWindow& window);

/// What the compiler knows of the one selected node. Null if there is none.
const NodeSurvey* selected_node(const Core& core);

/// The user's last choice, or else the desktop's.
bool prefers_dark();

}  // namespace udop::editor
