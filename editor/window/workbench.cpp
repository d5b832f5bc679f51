#include "editor/window/workbench.hpp"

#include <QFileInfo>
#include <QSettings>
#include <QVBoxLayout>

#include "editor/canvas/canvas.hpp"
#include "editor/canvas/minimap.hpp"
#include "editor/document/culprits.hpp"
#include "editor/hardware/placement_panel.hpp"
#include "editor/inspector/inspector.hpp"
#include "editor/panels/palette.hpp"
#include "editor/panels/problems_panel.hpp"
#include "editor/run/log_panel.hpp"
#include "editor/run/probe_panel.hpp"
#include "editor/run/results_panel.hpp"
#include "editor/sources/source_viewer.hpp"
#include "editor/style/strings.hpp"
#include "editor/timeline/timeline_panel.hpp"
#include "editor/window/bars.hpp"

namespace udop::editor {
namespace {

constexpr int tabs_height = 230;

QWidget* stack(QWidget* top, QWidget* bottom) {
    auto* both = new QWidget;
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(top);
    column->addWidget(bottom);
    return both;
}

}  // namespace

Workbench::Workbench(Core& core, const QList<QAction*>& palette_buttons, QAction& tracing,
                     QAction& opening_trace, QWidget* parent)
    : QSplitter(parent),
      core_(core),
      canvas_(new Canvas(core.session, core.scene, core.commands)),
      inspector_(new Inspector(core.session, core.scene, core.commands)),
      palette_(new Palette(core.session, palette_buttons)),
      problems_(new ProblemsPanel),
      log_(new LogPanel(core.runner)),
      results_(new ResultsPanel(core.runner)),
      probe_(new ProbePanel(core.runner)),
      placement_(new PlacementPanel),
      timeline_(new TimelinePanel(tracing, opening_trace)) {
    arrange();
    connect_editing();
    connect_running();
    follow_graph();
}

void Workbench::arrange() {
    tabs_->setObjectName("tabs");
    tabs_->addTab(problems_, "Problems");
    tabs_->addTab(log_, "Log");
    tabs_->addTab(results_, "Times");
    tabs_->addTab(timeline_, "Timeline");
    tabs_->addTab(probe_, "Probe");
    tabs_->addTab(placement_, "Hardware");
    // The widest panel would otherwise decide how narrow the window may get.
    tabs_->setMinimumSize(300, 34);
    middle_->addWidget(stack(new Breadcrumbs(core_.session), canvas_));
    middle_->addWidget(tabs_);
    middle_->setStretchFactor(0, 1);
    middle_->setCollapsible(0, false);
    middle_->setSizes({600, tabs_height});
    addWidget(stack(palette_, new Minimap(core_.scene, *canvas_)));
    addWidget(middle_);
    addWidget(inspector_);
    inspector_->setMinimumWidth(250);
    setStretchFactor(1, 1);
    setCollapsible(1, false);
    setSizes({250, 900, 290});
    const QSettings settings;
    restoreState(settings.value("window/columns").toByteArray());
    middle_->restoreState(settings.value("window/rows").toByteArray());
}

void Workbench::save_sizes() const {
    QSettings settings;
    settings.setValue("window/columns", saveState());
    settings.setValue("window/rows", middle_->saveState());
}

void Workbench::connect_editing() {
    const auto view_source = [this](const std::filesystem::path& file, int line) {
        show_source(file, line, this);
    };
    connect(&core_.scene, &GraphScene::mirrored, this, &Workbench::follow_graph);
    connect(&core_.scene, &GraphScene::selectionChanged, this, [this] {
        const Selection selection = core_.scene.selection();
        const std::string node =
            selection.nodes.size() == 1 ? core_.session.scope().prefix + *selection.nodes.begin() : "";
        placement_->highlight(node);
        timeline_->highlight(node);
        if (selection.wires.size() == 1) probe_->show_probe(core_.probes.source_of(*selection.wires.begin()));
    });
    connect(canvas_, &Canvas::selection_opened, this, &Workbench::open_selection);
    connect(palette_, &Palette::chosen, this, [this](const std::shared_ptr<const Component>& component) {
        core_.commands.add_udop(component->udop, canvas_->spot_for_new());
        canvas_->reveal(core_.scene.bounds_of(core_.scene.selection()));
        canvas_->setFocus();
    });
    connect(palette_, &Palette::place_chosen, this, view_source);
    connect(log_, &LogPanel::place_chosen, this, view_source);
    connect(problems_, &ProblemsPanel::chosen, this, &Workbench::go_to);
}

void Workbench::connect_running() {
    connect(&core_.runner, &Runner::started, this, [this] {
        if (tabs_->currentWidget() == problems_) show_tab(log_);
    });
    connect(&core_.runner, &Runner::finished, this, &Workbench::show_outcome);
    connect(results_, &ResultsPanel::run_chosen, this, &Workbench::show_record);
    connect(results_, &ResultsPanel::node_chosen, canvas_, &Canvas::go_to);
    connect(placement_, &PlacementPanel::node_chosen, canvas_, &Canvas::go_to);
    connect(timeline_, &TimelinePanel::node_chosen, this, [this](const std::string& node) {
        if (core_.session.survey().nodes.contains(node)) canvas_->go_to(node);  // It may be another graph's.
    });
}

void Workbench::show_outcome(const Outcome& outcome) {
    show_record(outcome.record.value_or(RunRecord()));
    core_.session.set_run_problems(outcome.problems);
    if (!outcome.trace.empty())
        timeline_->load(outcome.trace, "The last run");
    else if (outcome.was_run)
        timeline_->mark_as_earlier();
    if (!outcome.succeeded && !outcome.stopped && !outcome.left_running) show_problems();
}

void Workbench::open_trace(const std::filesystem::path& file) {
    timeline_->load(file, qt(file.filename()));
    show_tab(timeline_);
    if (middle_->sizes().back() < middle_->height() / 2) middle_->setSizes({1000, 1000});  // Half each.
}

void Workbench::pick_up_job() {
    if (!core_.session.is_titled() || !core_.runner.pick_up(core_.session.document().root())) return;
    core_.probes.add(core_.runner.job().probes);
    follow_graph();
}

void Workbench::follow_graph() {
    list_problems();
    core_.scene.mark_probes([this](const Connection& wire) { return core_.probes.is_on(wire); });
    probe_->set_probes(core_.probes.outputs());
    const Cluster* cluster = core_.session.cluster();
    if (cluster == nullptr || cluster->place.file->text == cluster_text_) return;
    cluster_text_ = cluster->place.file->text;
    placement_->set_cluster(*cluster);
}

void Workbench::list_problems() {
    const std::vector<Diagnostic>& problems = core_.session.survey().diagnostics;
    tabs_->setTabText(0, problems.empty() ? "Problems" : QString("Problems (%1)").arg(problems.size()));
    problems_->show_problems(problems);
}

void Workbench::show_record(const RunRecord& record) {
    record_ = record;
    core_.scene.set_record(record);
    record.stages.empty() ? placement_->clear_plan() : placement_->set_plan(record);
}

void Workbench::show_tab(QWidget* tab) {
    tabs_->setCurrentWidget(tab);
    if (middle_->sizes().back() < tabs_height / 2)
        middle_->setSizes({middle_->height() - tabs_height, tabs_height});
}

void Workbench::show_problems() { show_tab(problems_); }

void Workbench::toggle_probe(const Connection& wire) {
    const bool is_on = core_.probes.toggle(wire);
    follow_graph();
    if (!is_on) return;
    probe_->show_probe(core_.probes.source_of(wire));
    show_tab(probe_);
}

void Workbench::go_to(const Diagnostic& problem) {
    Session& session = core_.session;
    const std::optional<Scope> scope = scope_of(problem, session.document().root(), session.survey());
    if (!scope) {
        if (!problem.node.empty()) canvas_->go_to(problem.node);
        if (problem.place.file) show_source(problem.place.file->path, problem.place.line(), this);
        return;
    }
    session.enter(scope->prefix);
    const Culprit culprit = Culprits(session.graph(), session.scope()).of(problem);
    Selection selection;
    if (culprit.wire) selection.wires = {*culprit.wire};
    if (core_.scene.block(culprit.node) != nullptr) selection.nodes = {culprit.node};
    // With nothing selected, the inspector shows the graph's own settings.
    core_.scene.select(selection);
    if (selection.size() > 0) canvas_->reveal(core_.scene.bounds_of(selection));
}

void Workbench::open_selection() {
    const Selection selection = core_.scene.selection();
    if (selection.size() != 1) return;
    if (!selection.wires.empty()) return toggle_probe(*selection.wires.begin());
    if (selection.nodes.empty()) return inspector_->start_typing();
    const std::string name = core_.session.scope().prefix + *selection.nodes.begin();
    const auto node = core_.session.survey().nodes.find(name);
    if (node == core_.session.survey().nodes.end()) return;
    if (node->second.subgraph) return core_.session.enter(name + '.');

    const Component& component = *node->second.component;
    if (component.udop.builtin) return inspector_->start_typing();
    std::string kernel =
        text_of(get_at(core_.session.graph(), {"nodes", *selection.nodes.begin(), "kernel"}));
    if (kernel.empty() && record_.stages.contains(name)) kernel = record_.stages[name].kernel;
    // Of a hybrid's two kernels, the first.
    const auto chosen =
        std::ranges::find(component.kernels, kernel.substr(0, kernel.find('+')), &Kernel::name);
    const Place& place = chosen != component.kernels.end() ? chosen->place
                         : component.kernels.empty()       ? component.udop.place
                                                           : component.kernels.front().place;
    show_source(place.file->path, place.line(), this);
}

}  // namespace udop::editor
