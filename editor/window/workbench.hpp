#pragma once

#include <QSplitter>
#include <QTabWidget>

#include "editor/window/core.hpp"

namespace udop::editor {

class Canvas;
class Inspector;
class LogPanel;
class Palette;
class PlacementPanel;
class ProbePanel;
class ProblemsPanel;
class ResultsPanel;
class TimelinePanel;

/// The canvas with the panels around it, and what one of them tells another.
class Workbench : public QSplitter {
public:
    Workbench(Core& core, const QList<QAction*>& palette_buttons, QAction& tracing, QAction& opening_trace,
              QWidget* parent = nullptr);

    [[nodiscard]] Canvas& canvas() const { return *canvas_; }
    [[nodiscard]] Inspector& inspector() const { return *inspector_; }
    [[nodiscard]] Palette& udops() const { return *palette_; }

    void show_problems();
    void open_trace(const std::filesystem::path& file);
    /// Goes on with a Slurm job that was left running for the graph, if there is one.
    void pick_up_job();
    void toggle_probe(const Connection& wire);
    /// Enters a subgraph, shows a kernel's source, or starts editing what is selected.
    void open_selection();
    void save_sizes() const;

private:
    void arrange();
    void connect_editing();
    void connect_running();
    void follow_graph();
    void list_problems();
    void show_record(const RunRecord& record);
    void show_outcome(const Outcome& outcome);
    void go_to(const Diagnostic& problem);
    void show_tab(QWidget* tab);

    Core& core_;
    Canvas* canvas_;
    Inspector* inspector_;
    Palette* palette_;
    ProblemsPanel* problems_;
    LogPanel* log_;
    ResultsPanel* results_;
    ProbePanel* probe_;
    PlacementPanel* placement_;
    TimelinePanel* timeline_;
    QTabWidget* tabs_ = new QTabWidget;
    QSplitter* middle_ = new QSplitter(Qt::Vertical);
    RunRecord record_;
    std::string cluster_text_;  ///< What the hardware picture was drawn from.
};

}  // namespace udop::editor
