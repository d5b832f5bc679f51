#include <QApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

#include "editor/canvas/canvas.hpp"
#include "editor/inspector/inspector.hpp"
#include "editor/panels/palette.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/window/menus.hpp"

namespace udop::editor {
namespace {

constexpr double zoom_step = 1.25;

/// The selected nodes, less a subgraph's ports and the placeholders of missing nodes.
std::vector<std::string> real_nodes(const Core& core) {
    const std::set<std::string> selected = core.scene.selection().nodes;
    std::vector<std::string> nodes;
    for (const Json::Member& node : members(get(core.session.graph(), "nodes")))
        if (selected.contains(node.key)) nodes.push_back(node.key);
    return nodes;
}

/// Gives the new node's name, or nothing.
std::optional<std::string> ask_and_fold(MainWindow& window) {
    const std::string wish = fresh_key(get(window.core().session.graph(), "nodes"), "step");
    bool is_accepted = false;
    const QString answer = QInputDialog::getText(
        &window, "Fold into a Subgraph", "Name of the subgraph:", QLineEdit::Normal, qt(wish), &is_accepted);
    const std::string name = answer.trimmed().toStdString();
    return is_accepted && window.core().commands.fold(name) ? std::optional(name) : std::nullopt;
}

void toggle_loop(MainWindow& window) {
    Core& core = window.core();
    const std::vector<std::string> nodes = real_nodes(core);
    const std::optional<std::string> node = nodes.size() == 1 ? nodes.front() : ask_and_fold(window);
    if (node) core.commands.set_loop(*node, !core.session.diagram().block(*node)->loop);
}

void leave_subgraph(MainWindow& window) {
    const std::string caller = window.core().session.caller_name();
    window.workbench().canvas().go_to(caller);
    window.workbench().canvas().fit_all();
}

}  // namespace

const NodeSurvey* selected_node(const Core& core) {
    const Selection selection = core.scene.selection();
    if (selection.nodes.size() != 1 || selection.size() != 1) return nullptr;
    const auto found =
        core.session.survey().nodes.find(core.session.scope().prefix + *selection.nodes.begin());
    return found == core.session.survey().nodes.end() ? nullptr : &found->second;
}

bool prefers_dark() {
    return QSettings().value("dark", QApplication::palette().window().color().lightness() < 128).toBool();
}

void add_edit_menu(MainWindow& window) {
    Core& core = window.core();
    const auto has_graph = [&window] { return window.has_graph(); };
    const auto has_selection = [&core] { return core.scene.selection().size() > 0; };
    const auto can_copy = [&core] {
        return !real_nodes(core).empty() || !core.scene.selection().notes.empty();
    };
    QMenu* menu = window.menuBar()->addMenu("&Edit");
    window.add_action(menu,
                      {"undo",
                       "&Undo",
                       "undo",
                       {{"Ctrl+Z"}},
                       [&core] { return core.session.document().undoable() != nullptr; }},
                      [&core] { core.session.undo(); });
    window.add_action(menu,
                      {"redo",
                       "&Redo",
                       "redo",
                       {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}},
                       [&core] { return core.session.document().redoable() != nullptr; }},
                      [&core] { core.session.redo(); });
    menu->addSeparator();
    window.add_action(menu, {"cut", "Cu&t", nullptr, {QKeySequence::Cut}, can_copy, true}, [&core] {
        if (core.commands.copy()) core.commands.remove();
    });
    window.add_action(menu, {"copy", "&Copy", nullptr, {QKeySequence::Copy}, can_copy, true},
                      [&core] { core.commands.copy(); });
    window.add_action(menu, {"paste", "&Paste", nullptr, {QKeySequence::Paste}, has_graph, true},
                      [&] { core.commands.paste(window.workbench().canvas().spot_for_new()); });
    window.add_action(menu, {"duplicate", "D&uplicate", nullptr, {{"Ctrl+D"}}, can_copy, true},
                      [&core] { core.commands.duplicate(); });
    window.add_action(menu, {"delete", "&Delete", nullptr, {{"Del"}, {"Backspace"}}, has_selection, true},
                      [&core] { core.commands.remove(); });
    window.add_action(
        menu, {"rename", "Re&name", nullptr, {{"F2"}}, [&core] { return real_nodes(core).size() == 1; }},
        [&window] { window.workbench().inspector().start_typing(); });
    menu->addSeparator();
    window.add_action(menu,
                      {"select_all", "Select &All", nullptr, {QKeySequence::SelectAll}, has_graph, true},
                      [&core] { core.scene.select_all(); });
    window.add_action(menu, {"find", "&Find Node…", "find", {QKeySequence::Find}},
                      [&window] { window.workbench().canvas().pick_node(); });
    window.add_action(menu, {"search_palette", "Search the Pa&lette", nullptr, {{"Ctrl+K"}}},
                      [&window] { window.workbench().udops().focus_search(); });
}

void add_graph_menu(MainWindow& window) {
    Core& core = window.core();
    const auto spot = [&window] { return window.workbench().canvas().spot_for_new(); };
    const auto has_nodes = [&core] { return !real_nodes(core).empty(); };
    const auto is_on_subgraph = [&core] {
        return selected_node(core) != nullptr && selected_node(core)->subgraph;
    };
    QMenu* menu = window.menuBar()->addMenu("&Graph");
    window.add_action(menu, {"add_node", "Add &Node…", "add"},
                      [&window, spot] { window.workbench().canvas().pick_udop(spot()); });
    window.add_action(menu, {"add_subgraph", "Add &Subgraph from File…"}, [&, spot] {
        const QPointF where = spot();
        const QString file = QFileDialog::getOpenFileName(&window, "Add a Subgraph",
                                                          qt(core.session.folder()), "Graphs (*.json)");
        if (!file.isEmpty()) core.commands.add_file(to_path(file), where);
    });
    window.add_action(menu, {"note", "Add No&te", "note", {{"Ctrl+Shift+N"}}}, [&, spot] {
        core.commands.add_note(spot());
        window.workbench().inspector().start_typing();
    });
    menu->addSeparator();
    window.add_action(menu,
                      {"join",
                       "&Connect Ports by Name",
                       nullptr,
                       {{"Ctrl+J"}},
                       [&core] { return core.scene.selection().nodes.size() == 2; }},
                      [&core] { core.commands.join_same_named(); });
    window.add_action(menu, {"loop", "&Loop On or Off", "loop", {{"Ctrl+L"}}, has_nodes},
                      [&window] { toggle_loop(window); });
    window.add_action(menu, {"fold", "&Fold into Subgraph…", "fold", {{"Ctrl+G"}}, has_nodes},
                      [&window] { ask_and_fold(window); });
    window.add_action(menu, {"enter", "&Enter Subgraph", nullptr, {{"Alt+Down"}}, is_on_subgraph},
                      [&window] { window.workbench().open_selection(); });
    window.add_action(menu,
                      {"leave",
                       "Lea&ve Subgraph",
                       nullptr,
                       {{"Alt+Up"}},
                       [&core] { return !core.session.scope().prefix.empty(); }},
                      [&window] { leave_subgraph(window); });
    menu->addSeparator();
    window.add_action(menu, {"tidy", "Tid&y Layout", "tidy", {{"Ctrl+T"}}}, [&] {
        core.commands.tidy();
        window.workbench().canvas().fit_all();
    });
}

void add_view_menu(MainWindow& window) {
    const auto zoom_by = [&window](double factor) {
        return [&window, factor] {
            window.workbench().canvas().set_zoom(window.workbench().canvas().zoom() * factor);
        };
    };
    QMenu* menu = window.menuBar()->addMenu("&View");
    window.add_action(menu, {"zoom_in", "Zoom &In", nullptr, {{"Ctrl++"}, {"Ctrl+="}}}, zoom_by(zoom_step));
    window.add_action(menu, {"zoom_out", "Zoom &Out", nullptr, {{"Ctrl+-"}}}, zoom_by(1 / zoom_step));
    window.add_action(menu, {"actual_size", "&Actual Size", nullptr, {{"Ctrl+1"}}},
                      [&window] { window.workbench().canvas().set_zoom(1); });
    window.add_action(menu, {"fit", "&Fit Graph", "fit", {{"Ctrl+0"}}},
                      [&window] { window.workbench().canvas().fit_all(); });
    menu->addSeparator();
    QAction* dark = window.add_action(
        menu, {.name = "dark", .text = "&Dark Theme", .is_possible = [] { return true; }}, [] {
            use_theme(!theme().dark);
            QSettings().setValue("dark", theme().dark);
        });
    dark->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, dark, [dark] { dark->setChecked(theme().dark); });
}

void add_help_menu(MainWindow& window) {
    static constexpr const char* gestures = R"(<table cellpadding=3>
<tr><td><b>Add a node</b></td><td>Drag it from the palette, or type its name on the canvas</td></tr>
<tr><td><b>Connect</b></td><td>Drag from one port to another</td></tr>
<tr><td><b>Connect by name</b></td><td>Drop the wire on the other node's body</td></tr>
<tr><td><b>Find what fits</b></td><td>Drop the wire on the empty canvas</td></tr>
<tr><td><b>Disconnect</b></td><td>Drag the wire off its input</td></tr>
<tr><td><b>Splice</b></td><td>Drop an unwired node on a wire</td></tr>
<tr><td><b>Loop or feedback</b></td><td>Drag from an output back to an input</td></tr>
<tr><td><b>Look inside</b></td><td>Double-click a subgraph, a node or a wire</td></tr>
<tr><td><b>Select several</b></td><td>Drag a box, or click with Ctrl or Shift</td></tr>
<tr><td><b>Pan</b></td><td>Drag with the middle button, or with Space held</td></tr>
<tr><td><b>Zoom</b></td><td>Turn the wheel</td></tr></table>)";
    const auto always = [] { return true; };
    QMenu* menu = window.menuBar()->addMenu("&Help");
    window.add_action(menu, {"gestures", "&Gestures", nullptr, {{"F1"}}, always}, [&window] {
        QMessageBox box(QMessageBox::NoIcon, "Gestures", gestures, QMessageBox::Close, &window);
        box.setStyleSheet("QLabel#qt_msgbox_label { min-width: 540px }");
        box.exec();
    });
    window.add_action(menu, {.name = "about", .text = "&About", .is_possible = always}, [&window] {
        QMessageBox::about(&window, "About UDOP",
                           "UDOP " + QApplication::applicationVersion() + ", under the Apache License 2.0.");
    });
}

}  // namespace udop::editor
