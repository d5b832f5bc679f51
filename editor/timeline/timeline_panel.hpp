#pragma once

#include <QWidget>
#include <filesystem>
#include <memory>
#include <string>
#include <thread>

#include "editor/timeline/trace.hpp"

class QCheckBox;
class QLabel;
class QPushButton;
class QStackedWidget;
class QTreeWidget;

namespace udop::editor {

class TimelineView;

/// The timeline of a run or of a trace file, with its legend.
class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    /// `tracing` is the switch that has runs traced. The panel shows it too.
    TimelinePanel(QAction& tracing, QAction& opening, QWidget* parent = nullptr);

    /// Returns at once. It replaces a file that is still being read.
    void load(const std::filesystem::path& file, const QString& title);
    [[nodiscard]] bool is_loading() const { return reader_.joinable(); }
    /// Says that a later run has left no trace.
    void mark_as_earlier();
    /// Fades all but this node, or the nodes inside this subgraph. An empty name fades none.
    void highlight(const std::string& full_node_name);

Q_SIGNALS:
    void node_chosen(const std::string& full_node_name);

private:
    QLayout* make_heading(QAction& tracing, QAction& opening);
    QWidget* make_body();
    void read(const std::stop_token& stop, const std::filesystem::path& file);
    void show_trace(std::shared_ptr<const Trace> trace);
    void show_message(const QString& text);
    void show_legend();
    void choose(int node);

    std::shared_ptr<const Trace> trace_;
    QString title_;
    std::string highlighted_;

    QLabel* name_ = nullptr;
    QLabel* summary_ = nullptr;
    QLabel* message_ = nullptr;
    QCheckBox* waits_ = nullptr;
    QPushButton* fit_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    TimelineView* view_ = nullptr;
    QTreeWidget* legend_ = nullptr;
    std::jthread reader_;  // The last member, so that it ends first.
};

}  // namespace udop::editor
