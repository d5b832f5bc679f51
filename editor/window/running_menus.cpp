#include <QFileDialog>
#include <QMenuBar>

#include "editor/hardware/cluster_dialog.hpp"
#include "editor/session/prefix.hpp"
#include "editor/sources/new_udop_dialog.hpp"
#include "editor/sources/source_viewer.hpp"
#include "editor/sources/text_editor.hpp"
#include "editor/style/strings.hpp"
#include "editor/window/file_actions.hpp"
#include "editor/window/menus.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

std::vector<fs::path> include_paths(const Session& session) {
    std::vector<fs::path> paths;
    for (const Include& include : session.survey().includes) paths.push_back(file_identity(include.path));
    return paths;
}

void create_source(MainWindow& window, NewFileDialog&& dialog) {
    if (dialog.exec() != QDialog::Accepted) return;
    window.core().commands.include(dialog.file());
    open_in_text_editor(dialog.file(), 1, &window);
}

void start_job(MainWindow& window, bool run) {
    Core& core = window.core();
    core.session.set_run_problems({});
    if (std::ranges::count(core.session.survey().diagnostics, Severity::error, &Diagnostic::severity) > 0) {
        window.say("Mend the errors first.");
        return window.workbench().show_problems();
    }
    if (run && !window.files().may_write_results()) return;
    const Cluster* cluster = core.session.cluster();
    // Without shared files, launch.sh must stay with its job, and so is run as for any other cluster.
    const bool submits =
        cluster != nullptr && cluster->access.launcher == Launcher::slurm && cluster->access.shared_files;
    core.runner.start({.graph = core.session.document().root(),
                       .cluster = core.session.cluster_file(),
                       .unsaved = core.session.document().texts(),
                       .probes = core.probes.outputs(),
                       .run = run,
                       .trace = window.action("trace")->isChecked(),
                       .under_slurm = submits});
}

void add_trace_actions(MainWindow& window, QMenu& menu) {
    window.add_action(&menu, {"trace", "&Trace Runs"}, [] {})->setCheckable(true);
    window.add_action(
        &menu, {.name = "open_trace", .text = "&Open Trace…", .is_possible = [] { return true; }}, [&window] {
            const QString file =
                QFileDialog::getOpenFileName(&window, "Open a Trace", {}, "Traces (*.json);;All files (*)");
            if (file.isEmpty()) return;
            if (!window.has_graph()) window.core().session.open_untitled();
            window.workbench().open_trace(to_path(file));
        });
}

void edit_cluster(MainWindow& window, const fs::path& file) {
    Session& session = window.core().session;
    ClusterDialog dialog(file, own_folder(session.folder()), &window);
    if (dialog.exec() == QDialog::Accepted) session.use_cluster_file(dialog.file());
}

void add_hardware_menu(MainWindow& window, QMenu& run_menu) {
    Session& session = window.core().session;
    auto* menu = new QMenu(&window);
    QAction* hardware = window.add_action(&run_menu, {"hardware", "&Hardware", "hardware"}, [] {});
    hardware->setMenu(menu);
    hardware->setToolTip("What the application is compiled for");
    const auto has_file = [&session] { return !session.cluster_file().empty(); };
    window.add_action(menu, {"this_machine", "Use &This Machine", nullptr, {}, has_file},
                      [&session] { session.use_cluster_file({}); });
    window.add_action(menu, {"choose_cluster", "&Choose Cluster File…"}, [&] {
        const QString file = QFileDialog::getOpenFileName(&window, "Choose a Cluster", qt(session.folder()),
                                                          "Clusters (*.json)");
        if (!file.isEmpty()) session.use_cluster_file(to_path(file));
    });
    window.add_action(menu, {"new_cluster", "&New Cluster…"}, [&window] { edit_cluster(window, {}); });
    window.add_action(menu, {"edit_cluster", "&Edit Cluster…", nullptr, {}, has_file},
                      [&] { edit_cluster(window, session.cluster_file()); });
    const auto show_name = [&session, hardware, has_file] {
        hardware->setIconText(
            (has_file() ? as_caption(qt(session.cluster_file().filename())) : "This machine") + "  ");
    };
    QObject::connect(&session, &Session::changed, &window, show_name);
    show_name();
}

}  // namespace

void add_kernels_menu(MainWindow& window) {
    Core& core = window.core();
    const auto has_kernels = [&core] {
        const NodeSurvey* node = selected_node(core);
        return node != nullptr && node->component && !node->component->udop.builtin;
    };
    QMenu* menu = window.menuBar()->addMenu("&Kernels");
    QAction* add_folder =
        window.add_action(menu, {"add_kernel_folder", "Add &Folder of Kernels…", "open"}, [&] {
            const QString folder = QFileDialog::getExistingDirectory(&window, "Add a Folder of Kernels",
                                                                     qt(core.session.folder()));
            if (!folder.isEmpty()) core.commands.include(to_path(folder));
        });
    add_folder->setIconText("Add kernels");
    window.add_action(menu, {"add_kernel_file", "Add F&ile of Kernels…"}, [&] {
        for (const QString& file :
             QFileDialog::getOpenFileNames(&window, "Add Files of Kernels", qt(core.session.folder())))
            core.commands.include(to_path(file));
    });
    menu->addSeparator();
    QAction* new_udop = window.add_action(menu, {"new_udop", "New &UDOP…", "add"}, [&] {
        create_source(window,
                      NewUdopDialog(own_folder(core.session.folder()), include_paths(core.session), &window));
    });
    new_udop->setIconText("New UDOP");
    window.add_action(menu, {"new_kernel", "New &Kernel for This Node…", nullptr, {}, has_kernels}, [&] {
        create_source(
            window, NewKernelDialog(selected_node(core)->component->udop.name,
                                    own_folder(core.session.folder()), include_paths(core.session), &window));
    });
    window.add_action(menu, {"view_source", "View &Source", "code", {{"Ctrl+U"}}, has_kernels},
                      [&window] { window.workbench().open_selection(); });
    menu->addSeparator();
    window.add_action(
        menu, {.name = "text_editor", .text = "Choose &Text Editor…", .is_possible = [] { return true; }},
        [&window] { choose_text_editor(&window); });
}

void add_run_menu(MainWindow& window) {
    Core& core = window.core();
    const auto can_start = [&core] { return !core.runner.busy() && !core.session.diagram().blocks.empty(); };
    const auto is_on_wire = [&core] {
        return core.scene.selection().size() == 1 && !core.scene.selection().wires.empty();
    };
    QMenu* menu = window.menuBar()->addMenu("&Run");
    window.add_action(menu, {"compile", "&Compile", "compile", {{"Ctrl+B"}}, can_start},
                      [&window] { start_job(window, false); });
    window.add_action(menu, {"run", "&Run", "run", {{"F5"}, {"Ctrl+R"}}, can_start},
                      [&window] { start_job(window, true); });
    window.add_action(menu, {"stop", "&Stop", "stop", {{"Shift+F5"}}, [&core] { return core.runner.busy(); }},
                      [&core] { core.runner.stop(); });
    window.add_action(menu,
                      {"leave_job",
                       "&Leave Slurm Job Running",
                       nullptr,
                       {},
                       [&core] { return !core.runner.slurm_job().isEmpty(); }},
                      [&core] { core.runner.leave_running(); });
    menu->addSeparator();
    add_trace_actions(window, *menu);
    window.add_action(menu, {"probe", "&Probe On or Off", "probe", {{"Ctrl+P"}}, is_on_wire},
                      [&] { window.workbench().toggle_probe(*core.scene.selection().wires.begin()); });
    window.add_action(menu,
                      {"generated",
                       "View &Generated Code",
                       "code",
                       {},
                       [&core] { return !core.runner.busy() && !core.runner.output_folder().empty(); }},
                      [&] { show_generated(core.runner.output_folder(), &window); });
    menu->addSeparator();
    add_hardware_menu(window, *menu);
}

}  // namespace udop::editor
